#include "tool/gate/GapCauses.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace smemlint {

std::vector<GapCause> rankCauses(ArrayRef<const KernelCoverage *> Kernels) {
  std::vector<GapCause> Causes;
  StringMap<size_t> Positions;
  for (const KernelCoverage *Kernel : Kernels) {
    for (const Note &Reason : Kernel->Reasons) {
      auto [Position, IsNew] =
          Positions.try_emplace(Reason.Message, Causes.size());
      if (IsNew)
        Causes.push_back({Reason.Message});
      auto &Lost = Causes[Position->second].Kernels;
      if (Lost.empty() || Lost.back().first != Kernel)
        Lost.emplace_back(Kernel, Reason.Where.File.empty() ? Kernel->Where
                                                            : Reason.Where);
    }
  }
  auto UsesShared = [](const auto &Lost) { return Lost.first->UsesShared; };
  auto Cost = [&](const GapCause &Cause) {
    return std::pair(Cause.Kernels.size(), count_if(Cause.Kernels, UsesShared));
  };
  for (GapCause &Cause : Causes)
    std::ranges::stable_partition(Cause.Kernels, UsesShared);
  stable_sort(Causes, [&](const GapCause &A, const GapCause &B) {
    return Cost(A) > Cost(B);
  });
  return Causes;
}

std::vector<const ParseProblem *> rootProblems(const FileReport &File) {
  std::vector<const ParseProblem *> Roots;
  bool HasCause = false;
  for (const ParseProblem &Problem : File.Problems) {
    if (!HasCause || Problem.IsAbsentHeader)
      Roots.push_back(&Problem);
    HasCause |= !Problem.HasStandIn;
  }
  return Roots;
}

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

} // namespace smemlint
