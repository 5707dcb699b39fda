#include "engine/verdict/Vote.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace smemlint {

/// With fewer threads than two warps, many races cannot show.
constexpr uint64_t MinThreadsToClearRace = 2ULL * WarpThreads;

static bool isAboutSize(Check Id) {
  return Id == Check::MissingSize || Id == Check::SizeInElements ||
         Id == Check::OutOfBounds || Id == Check::MissingOptIn ||
         Id == Check::OverLimit;
}

static bool shows(const Trial &T, uint64_t Key) {
  return T.FaultKeys.contains(Key);
}

/// Whether \p Voter ran the code of \p Fault, found in \p Home, to no ill
/// effect.
static bool clears(const Trial &Voter, const Candidate &Fault,
                   const Trial &Home) {
  Check Id = Fault.Report.Id;
  if (Voter.Aim == Purpose::Open || shows(Voter, Fault.Key))
    return false;
  if (Id == Check::Misaligned && Voter.Aim >= Purpose::Ones)
    return false;
  uint64_t Enough = Home.IsImagined ? WarpThreads : MinThreadsToClearRace;
  if (!isAboutSize(Id) &&
      Voter.Call.Block.count() < std::min(Enough, Home.Call.Block.count()))
    return false;
  return llvm::all_of(Fault.Needs, [&](const Candidate::Need &Need) {
    auto It = Voter.Reached.find(Need.SiteKey);
    return It != Voter.Reached.end() && It->second.Times >= Need.Times &&
           It->second.Lanes >= Need.Lanes &&
           (isAboutSize(Id) || !It->second.StoredSameValue);
  });
}

/// Whether the code itself anticipates the input that shows \p Fault.
static bool isProvidedFor(const Candidate &Fault, const Trial &Home) {
  Check Id = Fault.Report.Id;
  if (!Home.IsTrusted)
    return false;
  if (Home.Aim == Purpose::Boundary)
    return isAboutSize(Id);
  if (Home.Aim != Purpose::PartialBlock ||
      (Id != Check::DivergentBarrier && Id != Check::Uninitialized))
    return false;
  // A fault in the first block too is not about the last one being partial.
  return llvm::none_of(Home.Faults, [&](const Candidate &C) {
    return C.Key == Fault.Key && C.Report.Evidence.BlockIndex == Dim3{0, 0, 0};
  });
}

/// A size that is exactly the count of the elements touched, for two different
/// counts, is no coincidence, even if a small input happens to fit.
static bool isCountForSure(const Candidate &Fault,
                           llvm::ArrayRef<Trial> Trials) {
  auto IsExact = [](const Candidate &C) {
    const Witness &W = C.Report.Evidence;
    return C.Report.Id == Check::SizeInElements &&
           W.DynamicBytes * W.ElementBytes == W.NeededBytes;
  };
  return IsExact(Fault) && llvm::any_of(Trials, [&](const Trial &T) {
           return T.Call.DynamicBytes != Fault.Report.Evidence.DynamicBytes &&
                  llvm::any_of(T.Faults, IsExact);
         });
}

/// An input that overruns memory where another does not is likely one that the
/// author never meant, and what else it shows or clears means little.
static bool isImplausible(const Trial &T, llvm::ArrayRef<Trial> Trials) {
  return llvm::any_of(T.Faults, [&](const Candidate &Fault) {
    Check Id = Fault.Report.Id;
    bool Disqualifies = (isAboutSize(Id) && Fault.Key != LimitKey) ||
                        (T.IsImagined && Id == Check::Uninitialized);
    return Disqualifies && Fault.IsSure &&
           llvm::any_of(Trials, [&](const Trial &Voter) {
             return clears(Voter, Fault, T);
           });
  });
}

namespace {

class Jury {
public:
  explicit Jury(llvm::ArrayRef<Trial> Trials) : Trials(Trials) {
    for (const Trial &T : Trials)
      if (!isImplausible(T, Trials))
        Plausible.insert(&T);
  }

  bool isDefinite(const Candidate &Fault, const Trial &Home) const {
    if (!Fault.IsSure ||
        (!isAboutSize(Fault.Report.Id) && !Plausible.contains(&Home)) ||
        needsLostArgument(Fault, Home))
      return false;
    return isProvidedFor(Fault, Home) || isCountForSure(Fault, Trials) ||
           isCarried(Fault, Home);
  }

private:
  /// A value that the program computes may be just what puts an access right.
  bool needsLostArgument(const Candidate &Fault, const Trial &Home) const {
    Check Id = Fault.Report.Id;
    return Home.HasLostArgument && Id != Check::Race &&
           Id != Check::ImplicitWarpSync &&
           llvm::none_of(Trials, [&](const Trial &T) {
             return !T.HasLostArgument && shows(T, Fault.Key);
           });
  }

  bool isCarried(const Candidate &Fault, const Trial &Home) const {
    Check Id = Fault.Report.Id;
    unsigned Showing = 0, Clearing = 0;
    for (const Trial &Voter : Trials) {
      if (!isAboutSize(Id) && Id != Check::Uninitialized &&
          !Plausible.contains(&Voter))
        continue;
      Showing += Voter.Aim < Purpose::Ones && shows(Voter, Fault.Key);
      Clearing += clears(Voter, Fault, Home);
    }
    bool IsTelling =
        Home.Aim <= Purpose::Open ||
        (Home.Aim >= Purpose::Equal && Home.Aim < Purpose::Ones && Showing > 1);
    // Some sizes happen to leave each thread reading only its own element.
    bool HasMajority = Fault.IsHandOver && !Home.IsImagined &&
                       Showing > std::max(Clearing, 2U);
    return IsTelling && (!Clearing || HasMajority);
  }

  llvm::ArrayRef<Trial> Trials;
  llvm::SmallPtrSet<const Trial *, 16> Plausible;
};

} // namespace

void doubtGuesses(const HostLaunch &Launch, const Scenario &Given,
                  Trial &Made) {
  Made.HasLostArgument = Given.HasLostArgument;
  for (Candidate &Fault : Made.Faults) {
    Check Id = Fault.Report.Id;
    if (Launch.MayBeFiltered)
      Fault.IsSure &= Fault.Key != LimitKey && Id != Check::OutOfBounds;
    if (Given.HasGuessedBlock)
      Fault.IsSure &= Fault.Key == LimitKey || Id == Check::MissingSize;
  }
}

std::vector<Finding> reachVerdicts(llvm::ArrayRef<Trial> Trials) {
  Jury Voters(Trials);
  std::vector<Finding> Findings;
  for (const Trial &Home : Trials) {
    for (const Candidate &Fault : Home.Faults) {
      if (Fault.IsEcho)
        continue;
      if (Voters.isDefinite(Fault, Home)) {
        Findings.push_back(Fault.Report);
        continue;
      }
      if (Home.Aim >= Purpose::Equal)
        continue;
      Finding &F = Findings.emplace_back(Fault.Report);
      F.IsPossible = true;
      F.Level = Severity::Note;
      if (!Home.Threshold.empty())
        F.Message += " (fails when " + Home.Threshold + ")";
      F.Notes.push_back(
          {Role::Detail, F.Where,
           Fault.IsSure ? "this needs an input that nothing in sight constrains"
                        : "this needs particular data, which may never occur"});
    }
  }
  return Findings;
}

} // namespace smemlint
