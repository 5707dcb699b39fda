#include "tool/repair/Comparison.h"
#include "engine/finding/Occurrences.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace smemlint {
namespace {

/// The check, the place and the kernel.
using Identity = std::tuple<std::string, SourceSpan, SourceSpan>;

SourceSpan startOf(const SourceSpan &Where) {
  return {Where.File, Where.Line, Where.Column};
}

Identity identityOf(const Finding &F) {
  return {F.CheckName, startOf(F.Where), startOf(F.Evidence.KernelDefinition)};
}

bool isHarmless(const Finding &F) {
  // Any size that grows with an input passes the limit for some input.
  return F.Kind == FaultKind::Advice ||
         (F.IsPossible && F.Kind == FaultKind::Limit);
}

} // namespace

bool shows(const AnalysisResult &Result, const Finding &Found) {
  return any_of(occurrencesOf(Result.Findings), [&](const Finding *F) {
    return identityOf(*F) == identityOf(Found);
  });
}

bool isRepaired(const Finding &Found, const AnalysisResult &Before,
                const AnalysisResult &After, const Patch &Change) {
  if (!shows(Before, Found))
    return false;
  std::vector<const Finding *> Target = occurrencesOf(Found),
                               Earlier = occurrencesOf(Before.Findings);
  // A repair is for one check: an opt-in does not lift the GPU's own limit.
  erase_if(Target, [&](const Finding *One) {
    return One->CheckName != Found.CheckName;
  });
  for (const Finding &F : After.Findings) {
    for (const Finding *Left : occurrencesOf(F)) {
      Identity Was = {Left->CheckName, Change.originOf(Left->Where),
                      Change.originOf(Left->Evidence.KernelDefinition)};
      auto IsSame = [&](const Finding *Old) { return identityOf(*Old) == Was; };
      auto IsNoWorse = [&](const Finding *Old) {
        return IsSame(Old) && (F.IsPossible || !Old->IsPossible);
      };
      if (any_of(Target, IsSame) ||
          (!isHarmless(F) && none_of(Earlier, IsNoWorse)))
        return false;
    }
  }
  // No edit adds, removes or reorders kernels.
  return llvm::equal(Before.Kernels, After.Kernels,
                     [](const KernelCoverage &Old, const KernelCoverage &New) {
                       return Old.Name == New.Name && New.Extent <= Old.Extent;
                     });
}

} // namespace smemlint
