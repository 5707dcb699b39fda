#include "engine/finding/Occurrences.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

namespace smemlint {

std::vector<const Finding *> occurrencesOf(llvm::ArrayRef<Finding> Findings) {
  std::vector<const Finding *> All;
  for (const Finding &Found : Findings) {
    All.push_back(&Found);
    for (const Finding &Other : Found.Merged)
      All.push_back(&Other);
  }
  return All;
}

std::vector<Finding> splitOccurrences(Finding Found) {
  std::vector<Finding> All = std::exchange(Found.Merged, {});
  for (Finding &Other : All) {
    if (Other.IsPossible == Found.IsPossible)
      continue;
    // The verdict on a block's fault holds for those that it speaks for.
    Other.IsPossible = Found.IsPossible;
    Other.Level = Found.Level;
  }
  All.insert(All.begin(), std::move(Found));
  return All;
}

Finding joinOccurrences(std::vector<Finding> Occurrences) {
  Finding First = std::move(Occurrences.front());
  Occurrences.erase(Occurrences.begin());
  First.Merged = std::move(Occurrences);
  return First;
}

llvm::StringRef kernelOf(const Finding &Found) {
  return llvm::StringRef(Found.Evidence.Kernel).split('<').first;
}

SourceSpan launchAtFault(const Finding &Found) {
  return Found.Kind == FaultKind::Size ? Found.Evidence.Launch : SourceSpan();
}

bool isSameUse(const Finding &A, const Finding &B) {
  return A.Evidence.KernelDefinition == B.Evidence.KernelDefinition &&
         kernelOf(A) == kernelOf(B) && launchAtFault(A) == launchAtFault(B);
}

std::vector<FaultSite> sitesOf(const Finding &Found) {
  if (!Found.Sites.empty())
    return Found.Sites;
  FaultSite Own = {Found.CheckName, Found.Where};
  auto Other = llvm::find_if(Found.Notes, [](const Note &Each) {
    return Each.Why == Role::OtherAccess || Each.Why == Role::Branch;
  });
  if (Other != Found.Notes.end())
    Own.Other = Other->Where;
  return {Own};
}

} // namespace smemlint
