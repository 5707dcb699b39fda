#include "engine/verdict/Vote.h"
#include "engine/verdict/Doubts.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace smemlint {

/// With fewer threads than two warps, many races cannot show.
constexpr uint64_t MinThreadsToClearRace = 2ULL * WarpThreads;

static bool isAboutSize(const Fault &Found) {
  FaultKind Kind = Found.kind();
  return Kind == FaultKind::Size || Kind == FaultKind::Limit ||
         Kind == FaultKind::LaunchShape;
}

static bool isImplied(const Trial &T) {
  return T.Assumed.has(Assumption::NoLaunch);
}

static bool shows(const Trial &T, uint64_t Key) {
  return T.FaultKeys.contains(Key);
}

/// Whether \p Other ran the code of \p Found, found in \p Origin, to no ill
/// effect.
static bool clears(const Trial &Other, const Fault &Found,
                   const Trial &Origin) {
  if (Other.Aim == Purpose::Open || shows(Other, Found.Key))
    return false;
  if (Found.kind() == FaultKind::Alignment && Other.Aim >= Purpose::Ones)
    return false;
  uint64_t Enough = isImplied(Origin) ? WarpThreads : MinThreadsToClearRace;
  if (!isAboutSize(Found) &&
      Other.Call.Block.count() < std::min(Enough, Origin.Call.Block.count()))
    return false;
  return llvm::all_of(Found.Needs, [&](const Fault::Need &Need) {
    auto It = Other.Reached.find(Need.SiteKey);
    return It != Other.Reached.end() && It->second.Times >= Need.Times &&
           It->second.Lanes >= Need.Lanes &&
           (isAboutSize(Found) || !It->second.StoredSameValue);
  });
}

/// Whether the code itself anticipates the input that shows \p Found.
static bool isProvidedFor(const Fault &Found, const Trial &Origin,
                          llvm::ArrayRef<Trial> Trials) {
  if (Origin.Assumed.affects(Aspect::Guards))
    return false;
  // The inputs that are not at their bound are 1, which may be the real cause:
  //   if (cols > 512) return;
  //   kernel<<<rows / 8, cols>>>();
  if (Origin.Aim == Purpose::Boundary && Found.kind() == FaultKind::LaunchShape)
    return llvm::none_of(Trials, [&](const Trial &T) {
      return T.Aim == Purpose::OneThread && shows(T, Found.Key);
    });
  if (Origin.Aim == Purpose::Boundary)
    return isAboutSize(Found);
  if (Origin.Aim != Purpose::PartialBlock ||
      (Found.kind() != FaultKind::Divergence &&
       Found.kind() != FaultKind::UnwrittenRead))
    return false;
  // A fault in the first block too is not about the last one being partial.
  return llvm::none_of(Origin.Faults, [&](const Fault &C) {
    return C.Key == Found.Key && C.Report.Evidence.BlockIndex == Dim3{0, 0, 0};
  });
}

/// A size that is exactly the count of the elements touched, for two different
/// counts, is no coincidence, even if a small input happens to fit.
static bool isCountForSure(const Fault &Found, llvm::ArrayRef<Trial> Trials) {
  auto IsExact = [](const Fault &F) { return F.IsExactCount; };
  return IsExact(Found) && llvm::any_of(Trials, [&](const Trial &T) {
           return T.Call.DynamicBytes != Found.Report.Evidence.DynamicBytes &&
                  llvm::any_of(T.Faults, IsExact);
         });
}

/// An input that overruns memory where another does not is likely one that the
/// author never meant, and what else it shows or clears means little.
static bool isImplausible(const Trial &T, llvm::ArrayRef<Trial> Trials) {
  return llvm::any_of(T.Faults, [&](const Fault &Found) {
    bool Disqualifies =
        (isAboutSize(Found) && Found.kind() != FaultKind::Limit) ||
        (isImplied(T) && Found.kind() == FaultKind::UnwrittenRead);
    return Disqualifies && Found.isSure() &&
           llvm::any_of(Trials, [&](const Trial &Other) {
             return clears(Other, Found, T);
           });
  });
}

namespace {

class TrialComparison {
public:
  explicit TrialComparison(llvm::ArrayRef<Trial> Trials) : Trials(Trials) {
    for (const Trial &T : Trials)
      if (!isImplausible(T, Trials))
        Plausible.insert(&T);
  }

  bool isDefinite(const Fault &Found, const Trial &Origin) const {
    if (!Found.isSure() ||
        (!isAboutSize(Found) && !Plausible.contains(&Origin)) ||
        needsLostArgument(Found, Origin))
      return false;
    return isProvidedFor(Found, Origin, Trials) ||
           isCountForSure(Found, Trials) || showsThroughout(Found, Origin);
  }

private:
  /// A value that the program computes may be just what puts an access right.
  bool needsLostArgument(const Fault &Found, const Trial &Origin) const {
    return Origin.Assumed.has(Assumption::LostArgument) &&
           Found.kind() != FaultKind::Ordering &&
           Found.kind() != FaultKind::LaunchShape &&
           llvm::none_of(Trials, [&](const Trial &T) {
             return !T.Assumed.has(Assumption::LostArgument) &&
                    shows(T, Found.Key);
           });
  }

  bool showsThroughout(const Fault &Found, const Trial &Origin) const {
    unsigned Showing = 0, Clearing = 0;
    for (const Trial &Other : Trials) {
      if (!isAboutSize(Found) && Found.kind() != FaultKind::UnwrittenRead &&
          !Plausible.contains(&Other))
        continue;
      Showing += Other.Aim < Purpose::Ones && shows(Other, Found.Key);
      Clearing += clears(Other, Found, Origin);
    }
    bool IsOrdinary = Origin.Aim <= Purpose::Open ||
                      (Origin.Aim >= Purpose::Equal &&
                       Origin.Aim < Purpose::Ones && Showing > 1);
    // Some sizes happen to leave each thread reading only its own element.
    bool HasMajority = Found.IsHandOver && !isImplied(Origin) &&
                       Showing > std::max(Clearing, 2U);
    return IsOrdinary && (!Clearing || HasMajority);
  }

  llvm::ArrayRef<Trial> Trials;
  llvm::SmallPtrSet<const Trial *, 16> Plausible;
};

} // namespace

Trial conclude(Trial Made, const Assumptions &Assumed) {
  Made.Assumed = Assumed;
  for (Fault &Found : Made.Faults) {
    addDoubts(Found, Assumed);
    Made.FaultKeys.insert(Found.Key);
  }
  return Made;
}

bool hasSureFault(llvm::ArrayRef<Trial> Trials) {
  return llvm::any_of(Trials, [](const Trial &T) {
    return llvm::any_of(
        T.Faults, [](const Fault &F) { return F.isSure() && !F.IsDuplicate; });
  });
}

std::vector<Finding> compareTrials(llvm::ArrayRef<Trial> Trials) {
  TrialComparison Compared(Trials);
  std::vector<Finding> Findings;
  for (const Trial &Origin : Trials) {
    for (const Fault &Found : Origin.Faults) {
      if (Found.IsDuplicate)
        continue;
      if (Compared.isDefinite(Found, Origin)) {
        Findings.push_back(Found.Report);
        continue;
      }
      if (Origin.Aim >= Purpose::Equal)
        continue;
      Finding &F = Findings.emplace_back(Found.Report);
      F.IsPossible = true;
      F.Level = Severity::Note;
      if (!Origin.Threshold.empty())
        F.Message += " (fails when " + Origin.Threshold + ")";
      F.Notes.push_back(explainDoubt(Found));
    }
  }
  return Findings;
}

} // namespace smemlint
