#include "tool/gate/OccurrenceNotes.h"
#include "engine/finding/Occurrences.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace smemlint {

constexpr size_t MostNotes = 3;

void noteOccurrences(Finding &Found) {
  std::vector<const Finding *> Uses = {&Found};
  for (const Finding &Other : Found.Merged)
    if (none_of(Uses,
                [&](const Finding *Known) { return isSameUse(*Known, Other); }))
      Uses.push_back(&Other);
  ArrayRef<const Finding *> Others = ArrayRef(Uses).drop_front();
  for (const Finding *Other : Others.take_front(MostNotes)) {
    const Witness &Its = Other->Evidence;
    SourceSpan Launch = launchAtFault(*Other);
    if (!Launch.File.empty() && Launch != Found.Evidence.Launch)
      Found.Notes.push_back(
          {Role::Detail, Launch,
           formatv("this launch of '{0}' has the same fault", Its.Kernel)});
    else
      Found.Notes.push_back({Role::Detail, Its.KernelDefinition,
                             formatv("'{0}' has the same fault", Its.Kernel)});
  }
  if (Others.size() > MostNotes)
    Found.Notes.back().Message +=
        formatv(" (and {0} more)", Others.size() - MostNotes);
}

} // namespace smemlint
