#include "engine/analysis/ShapeAnalysis.h"
#include "engine/search/ScenarioMaker.h"
#include "engine/verdict/Vote.h"

namespace smemlint {

/// For one launch in the source, with one formula for its shape and one bound.
constexpr unsigned MaxPathsPerShape = 4;

static std::vector<Fault> faultsIn(CheckList Checks, const Exploration &Host,
                                   const HostLaunch &Launch,
                                   const Scenario &Given) {
  Evidence Seen = {Host, Launch, Given,
                   Launch.Kernel->sharedLayout().StaticBytes};
  CheckResults Found;
  for (const Check *One : Checks)
    One->checkShape(Seen, Found);
  return std::move(Found.Faults);
}

static std::optional<Dim3> fixedExtents(const TermPool &Terms,
                                        const std::array<Term, 3> &Axes) {
  std::optional<int64_t> X = Terms.valueOf(Axes[0]), Y = Terms.valueOf(Axes[1]),
                         Z = Terms.valueOf(Axes[2]);
  if (!X || !Y || !Z)
    return std::nullopt;
  return Dim3{uint32_t(*X), uint32_t(*Y), uint32_t(*Z)};
}

std::vector<FoundLaunch>
launchesWorthShapeChecks(const AnalysisInputs &In,
                         llvm::ArrayRef<Exploration> Explored) {
  std::map<std::tuple<SourceSpan, uint64_t, uint32_t>, unsigned> Paths;
  std::vector<FoundLaunch> Kept;
  for (const Exploration &Host : Explored) {
    for (const HostLaunch &Launch : Host.Launches) {
      if (Launch.IsRefusal || Launch.Kernel->IR->InLibrary)
        continue;
      std::optional<Dim3> Grid = fixedExtents(Host.Terms, Launch.Grid),
                          Block = fixedExtents(Host.Terms, Launch.Block);
      if (Grid && Block &&
          faultsIn(In.Checks, Host, Launch,
                   {.Call = {Launch.Kernel, *Grid, *Block}})
              .empty())
        continue;
      uint64_t Form = Host.Terms.formOf(
          llvm::to_vector(llvm::concat<const Term>(Launch.Grid, Launch.Block)));
      if (Paths[{Launch.Where.place().span(), Form,
                 Launch.Kernel->IR->MaxThreads}]++ < MaxPathsPerShape)
        Kept.push_back({&Host, &Launch});
    }
  }
  return Kept;
}

/// A shape that follows from inputs is refused for some of them, nearly always.
/// That is a fault only if no input does better, or at the bound of a guard.
static std::vector<Trial> trialsOf(CheckList Checks, const Exploration &Host,
                                   ScenarioMaker &Maker, const Variant &Way) {
  const HostLaunch &Launch = Host.Launches.front();
  std::vector<Trial> Trials;
  auto Attempt = [&](const std::optional<Scenario> &Given) {
    if (Given)
      Trials.push_back(conclude(
          {Given->Aim, Given->Call, "", faultsIn(Checks, Host, Launch, *Given)},
          Given->Assumed));
  };
  Attempt(Maker.make(Way, Purpose::Large));
  // This trial stands for the inputs that may do better. It shows only the
  // faults of fixed extents, which no guard can change.
  if (hasSureFault(Trials) && !Maker.hasNoValidShape(Way)) {
    Trial Better = {Purpose::Equal};
    for (const Fault &One : Trials.front().Faults)
      if ((One.RestsOn & Aspect::Guards) == Aspect::Nothing)
        Better.FaultKeys.insert(One.Key);
    Trials.push_back(std::move(Better));
  }
  if (hasKnownGuards(Launch, Way))
    for (const Scenario &Largest : Maker.boundaries(Way))
      Attempt(Largest);
  if (hasSureFault(Trials))
    Attempt(Maker.make(Way, Purpose::OneThread));
  return Trials;
}

static std::vector<Finding> findingsOf(const AnalysisInputs &In,
                                       Exploration Host, bool IsBrief) {
  InputSearch Search(Host.Terms, IsBrief);
  ScenarioMaker Maker(In.Linked, Host.Launches.front(), Search, Shapes::Any);
  std::vector<Finding> Findings;
  // Variants that a lost value picks are judged all together.
  std::vector<Trial> Doubtful;
  for (const Variant &Way : Maker.variants(true)) {
    std::vector<Trial> Trials = trialsOf(In.Checks, Host, Maker, Way);
    if (Way.Assumed.affects(Aspect::Guards))
      llvm::append_range(Doubtful, Trials);
    else
      llvm::append_range(Findings, compareTrials(Trials));
  }
  llvm::append_range(Findings, compareTrials(Doubtful));
  if (!Findings.empty() && Maker.isDeadCode())
    return {};
  return Findings;
}

std::vector<Finding> analyzeShapes(const AnalysisInputs &In,
                                   FoundLaunch Found) {
  // The arguments and the size have no part in the shape, and cost much to try.
  HostLaunch Bare = *Found.Launch;
  Bare.Arguments.clear();
  Bare.Attempt.reset();
  Bare.Bytes = Bare.OptInPlusOne = Term();
  if (findingsOf(In, isolate(*Found.Host, Bare), true).empty())
    return {};
  // A witness needs them all.
  return findingsOf(In, isolate(*Found.Host, *Found.Launch), false);
}

} // namespace smemlint
