#include "tool/repair/Patch.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace smemlint {

bool Patch::add(const Fix &Repair) {
  std::map<std::string, std::vector<TextEdit>> Added;
  for (const auto &[Where, Text] : Repair.Edits) {
    auto Begin = Sources.offsetOf(Where.File, {Where.Line, Where.Column});
    auto End = Sources.offsetOf(Where.File, {Where.EndLine, Where.EndColumn});
    if (!Begin || !End || *End < *Begin)
      return false;
    Added[Where.File].push_back({*Begin, *End, Text});
  }

  std::map<std::string, EditedText> Edited;
  for (auto &[File, Edits] : Added) {
    if (auto Earlier = Files.find(File); Earlier != Files.end()) {
      // Clang would accept these, and so insert one barrier for each finding.
      for (const TextEdit &Old : Earlier->second.Edits)
        for (const TextEdit &New : Edits)
          if (Old.Begin <= New.End && New.Begin <= Old.End)
            return false;
      append_range(Edits, Earlier->second.Edits);
    }
    std::optional<EditedText> Result =
        applyEdits(Sources.text(File)->str(), Edits);
    if (!Result)
      return false;
    Edited[File] = std::move(*Result);
  }
  Edited.merge(Files);
  Files = std::move(Edited);
  return true;
}

SourceFiles::Overlay Patch::texts() const {
  SourceFiles::Overlay Texts;
  for (const auto &[File, Edited] : Files)
    Texts[File] = Edited.Text;
  return Texts;
}

SourceSpan Patch::originOf(const SourceSpan &Where) const {
  auto Edited = Files.find(Where.File);
  if (Edited == Files.end())
    return {Where.File, Where.Line, Where.Column};
  SourceFiles Patched(SourceFiles::Overlay{{Where.File, Edited->second.Text}});
  unsigned Offset =
      Patched.offsetOf(Where.File, {Where.Line, Where.Column}).value_or(0);
  auto [Line, Column] =
      Sources.locate(Where.File, Edited->second.originOf(Offset));
  return {Where.File, Line, Column};
}

} // namespace smemlint
