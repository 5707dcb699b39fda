#include "checks/support/Alike.h"
#include <set>

namespace smemlint {

constexpr size_t MaxAlikeNotes = 3;

void noteAlike(Finding &F, const BlockRun &Run, llvm::ArrayRef<SiteId> Sites) {
  std::set<std::pair<std::string, unsigned>> Lines = {
      {F.Where.File, F.Where.Line}};
  for (SiteId At : Sites) {
    Place Where = Run.Sites[At].Where.place();
    if (Where && Lines.size() <= MaxAlikeNotes &&
        Lines.emplace(Where.span().File, Where.span().Line).second)
      addNote(F, Role::Detail, Where, "the same holds here");
  }
}

} // namespace smemlint
