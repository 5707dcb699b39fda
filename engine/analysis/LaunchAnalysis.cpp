#include "engine/analysis/LaunchAnalysis.h"
#include "engine/device/Executor.h"
#include "engine/search/Unlaunched.h"
#include "engine/verdict/Precedence.h"
#include "llvm/Support/SaveAndRestore.h"

namespace smemlint {

/// Past this or CostlyDefinitionWork, a launch gets only its first scenario
/// and block, unless a fault in them has to be confirmed.
constexpr uint64_t MaxLaunchWork = 40'000'000;
/// Past this, a kernel's further instantiations and launches get no advice.
constexpr uint64_t MaxAdviceWork = 1'000'000'000;
/// Below this, a launch also gets sizes that reach code which others may not.
constexpr uint64_t CheapLaunchWork = 15'000'000;
constexpr uint64_t WorkPerTermCopied = 200;

bool LaunchAnalysis::isOverBudget() const {
  return LaunchWork + (Searching ? Searching->work() : 0) > MaxLaunchWork ||
         isDefinitionCostly();
}

bool LaunchAnalysis::isDefinitionCostly() const {
  return Before.Work + Own.Work > CostlyDefinitionWork;
}

const BlockRun &LaunchAnalysis::runBlock(const KernelCall &Call, Dim3 Index) {
  auto [It, IsNew] = Runs.try_emplace({Call, Index});
  if (IsNew) {
    Listeners Heard;
    for (const Check *One : Checks)
      One->listen(Heard);
    It->second = executeBlock(Linked, Call, Index, std::move(Heard));
    LaunchWork += It->second.Work;
    Own.Work += It->second.Work;
    ++Own.Blocks;
  }
  return It->second;
}

/// The first, the last, one in the middle, and where threads start to idle.
std::vector<const BlockRun *>
LaunchAnalysis::runBlocks(const KernelCall &Call) {
  const BlockRun &First = runBlock(Call, {0, 0, 0});
  if (!First.DependsOnBlock || (isOverBudget() && First.Activity))
    return {&First};
  Dim3 Grid = Call.Grid;
  const BlockRun &Last = runBlock(Call, {Grid.X - 1, Grid.Y - 1, Grid.Z - 1});
  if (Grid.count() <= 2 || (First.Activity == Last.Activity && First.Activity))
    return {&First, &Last};
  std::vector<const BlockRun *> Blocks = {
      &First, &Last, &runBlock(Call, {Grid.X / 2, Grid.Y / 2, Grid.Z / 2})};
  auto Along = [&](uint32_t X) -> const BlockRun & {
    return runBlock(Call, {X, Grid.Y - 1, Grid.Z - 1});
  };
  // A grid with blocks to spare has its partial block before the last.
  if (Grid.X < 3 || isOverBudget() ||
      Along(Grid.X - 2).Activity != Last.Activity ||
      Along(0).Activity == Last.Activity)
    return Blocks;
  uint32_t Low = 0, High = Grid.X - 2;
  while (High - Low > 1 && !isOverBudget())
    (Along(Low + (High - Low) / 2).Activity == Last.Activity ? High : Low) =
        Low + (High - Low) / 2;
  Blocks.push_back(&Along(Low));
  return Blocks;
}

static bool isFixed(const Exploration &Host, const HostLaunch &Launch,
                    const Scenario &Given) {
  // An input with no name is not among those that the scenario lists.
  auto IsConstant = [&](Term T) { return T && Host.Terms.valueOf(T); };
  return Given.Inputs.empty() && IsConstant(Launch.Bytes) &&
         llvm::all_of(Launch.Block, IsConstant) &&
         llvm::all_of(Launch.Grid, IsConstant);
}

void LaunchAnalysis::noteCoverage(const Evidence &Seen) {
  const BlockRun &Run = *Seen.Run;
  Out.Kernels[Seen.Launch.Kernel->Original].addBlock(
      Run, Seen.Given.Assumed, isFixed(Seen.Host, Seen.Launch, Seen.Given));
  if (Run.isRuledOut())
    return;
  WasRun = true;
  MostThreads = std::max(MostThreads, Seen.Given.Call.Block.count());
}

/// One thread shows no race, unless the program itself has no more.
void LaunchAnalysis::noteBlockSizes(const HostLaunch &Launch,
                                    llvm::function_ref<bool()> MayHaveMore) {
  const LinkedFunction &Kernel = *Launch.Kernel;
  Place Where = Launch.Where.place() ? Launch.Where.place() : Kernel.place();
  uint64_t Most = std::exchange(MostThreads, 0);
  if (Most > 1)
    Out.Kernels[Kernel.Original].noteSeveralThreads(Where);
  else if (Most == 1 && !Options.AssumedBlock && Kernel.IR->MaxThreads != 1 &&
           MayHaveMore())
    Out.Kernels[Kernel.Original].add({Assumption::OneThread, Where});
}

void LaunchAnalysis::checkBlock(const Evidence &Seen, Trial &Made) {
  CheckResults Found;
  for (const Check *One : Checks)
    One->checkBlock(Seen, Found);
  applyPrecedence(Found.Faults, *Seen.Run);
  llvm::move(Found.Faults, std::back_inserter(Made.Faults));
  Out.Kernels[Seen.Launch.Kernel->Original].add(Found.Assumed);
  for (const Site &At : Seen.Run->Sites) {
    auto &[Times, Lanes, StoredSameValue] = Made.Reached[At.Key];
    StoredSameValue |= At.StoredSameValue;
    Times = std::max(Times, At.TimesRun);
    Lanes = std::max(Lanes, At.MostLanes);
  }
}

void LaunchAnalysis::attempt(const VariantTrials &S,
                             const std::optional<Scenario> &Given) {
  if (!Given)
    return;
  auto Same = llvm::find_if(
      S.Trials, [&](const Trial &T) { return T.Call == Given->Call; });
  if (Same != S.Trials.end() && Given->Aim != Purpose::Boundary)
    return;
  const HostLaunch &Launch = S.Launch;
  const LinkedFunction &Kernel = *Launch.Kernel;
  Evidence Seen = {S.Host, Launch, *Given, Kernel.sharedLayout().StaticBytes};
  CheckResults OfLaunch;
  for (const Check *One : Checks)
    One->checkLaunch(Seen, OfLaunch);
  if (Given->Aim < Purpose::Odd)
    Out.Kernels[Kernel.Original].add(OfLaunch.Assumed);
  Trial Made = {Given->Aim, Given->Call, Given->Threshold,
                std::move(OfLaunch.Faults)};

  LaunchSummary Summary = {Seen.witness(), isFixed(S.Host, Launch, *Given),
                           Given->OptInBytes
                               ? *Given->OptInBytes + Seen.StaticBytes
                               : DefaultSharedBytes};
  bool CanRun = !Launch.IsRefusal && Given->Aim != Purpose::Huge;
  if (CanRun && isWorthRunning(Kernel)) {
    std::vector<const BlockRun *> Blocks = runBlocks(Given->Call);
    if (Given->Aim < Purpose::Odd || !WasRun) {
      for (const BlockRun *Run : Blocks) {
        Seen.Run = Run;
        noteCoverage(Seen);
      }
    }
    if (llvm::any_of(Blocks, std::mem_fn(&BlockRun::isRuledOut)))
      return;
    for (const BlockRun *Run : Blocks) {
      Seen.Run = Run;
      checkBlock(Seen, Made);
      Summary.Launch.NeededBytes =
          std::max(Summary.Launch.NeededBytes, Run->Dynamic.Bytes);
    }
  }
  if (CanRun && Options.Advises && S.Trials.empty()) {
    if (Before.AdviceWork + Own.AdviceWork <= MaxAdviceWork)
      Summary.Profile = Advice.examine(Seen, Out.Findings, Own.AdviceWork);
    if (!isWorthRunning(Kernel))
      Out.Kernels[Kernel.Original].noteRun(true);
  }
  if (S.Trials.empty() && !Seen.isBlockImplied() && !Launch.IsRefusal)
    Out.Launches.push_back(std::move(Summary));
  S.Trials.push_back(conclude(std::move(Made), Given->Assumed));
}

void LaunchAnalysis::tryLikelyInputs(const VariantTrials &S,
                                     bool IsFirstVariant) {
  attempt(S, S.Maker.make(S.Way, Purpose::Large));
  for (Purpose Aim : {Purpose::Typical, Purpose::PartialBlock, Purpose::Open})
    if (S.Trials.empty() || (IsFirstVariant && !isOverBudget()))
      attempt(S, S.Maker.make(S.Way, Aim));
  if (IsFirstVariant && !isDefinitionCostly())
    attempt(S, S.Maker.make(S.Way, Purpose::Small));
  if (LaunchWork < CheapLaunchWork && !isOverBudget())
    attempt(S, S.Maker.make(S.Way, Purpose::Rising));
  if (hasKnownGuards(S.Launch, S.Way) && !isOverBudget())
    for (const Scenario &Largest : S.Maker.boundaries(S.Way))
      attempt(S, Largest);
  if (!Options.SeeksPossible)
    return;
  if (!isOverBudget())
    attempt(S, S.Maker.make(S.Way, Purpose::Odd));
  uint64_t StaticBytes = S.Launch.Kernel->sharedLayout().StaticBytes;
  for (uint64_t LimitBytes : {DefaultSharedBytes, S.Host.Limits->blockBytes()})
    attempt(S, S.Maker.exceeding(S.Way, LimitBytes -
                                            std::min(LimitBytes, StaticBytes)));
}

/// Most launches are clean, so the inputs that could clear a fault are tried
/// only when there is one.
void LaunchAnalysis::tryToClear(const VariantTrials &S) {
  for (Purpose Aim :
       {Purpose::Typical, Purpose::Open, Purpose::Equal, Purpose::WideBlock,
        Purpose::NarrowBlock, Purpose::Rising, Purpose::Falling,
        Purpose::VeryLarge, Purpose::Ones, Purpose::OneThread, Purpose::Zeros})
    attempt(S, S.Maker.make(S.Way, Aim));
}

/// Gives the extents that only a caller knows the values that the user did.
static void assumeBlock(Dim3 Block, HostLaunch &Launch, TermPool &Terms) {
  for (auto [Axis, Extent] :
       llvm::zip(Launch.Block, std::array{Block.X, Block.Y, Block.Z})) {
    Term Source = Terms[Axis].Kind == ir::Op::Cast ? Terms[Axis].A : Axis;
    if (Terms[Source].Kind == ir::Op::Input)
      Launch.Guards.push_back(Terms.binary(
          ir::Op::Eq, Axis, Terms.constant(ir::Type::U32, Extent)));
  }
}

bool LaunchAnalysis::analyzeLaunch(Exploration Host, bool IsLastChance) {
  HostLaunch &Launch = Host.Launches.front();
  if (Options.AssumedBlock)
    assumeBlock(*Options.AssumedBlock, Launch, Host.Terms);
  LaunchWork = 0;
  InputSearch Search(Host.Terms, isOverBudget() && !IsLastChance);
  llvm::SaveAndRestore<const InputSearch *> Scope(Searching, &Search);
  ScenarioMaker Maker(Linked, Launch, Search);
  std::vector<Variant> Ways = Maker.variants(!isOverBudget());
  // Variants that a lost value picks may be mismatched, so they are judged all
  // together.
  std::vector<Trial> Doubtful;
  std::vector<Finding> Found;
  for (const Variant &Way : Ways) {
    if (&Way != &Ways.front() && isOverBudget())
      break;
    std::vector<Trial> Trials;
    VariantTrials S = {Host, Launch, Maker, Way,
                       Way.Assumed.affects(Aspect::Guards) ? Doubtful : Trials};
    tryLikelyInputs(S, &Way == &Ways.front());
    if (hasSureFault(S.Trials) || S.Trials.empty())
      tryToClear(S);
    llvm::append_range(Found, compareTrials(Trials));
  }
  llvm::append_range(Found, compareTrials(Doubtful));
  noteBlockSizes(Launch, [&] { return Maker.mayHaveSeveralThreads(); });
  if (!Found.empty() && !Maker.isDeadCode())
    llvm::append_range(Out.Findings, Found);
  Own.Work += Search.work() + WorkPerTermCopied * Host.Terms.size();
  return !Ways.empty();
}

void LaunchAnalysis::analyzeUnlaunched(const LinkedFunction &Kernel) {
  Exploration Host = {.Limits = &roomiestArch()};
  InputSearch Search(Host.Terms);
  LaunchWork = 0;

  std::vector<Trial> Trials;
  HostLaunch Launch = {.Kernel = &Kernel};
  for (Dim3 Block : Options.AssumedBlock ? std::vector{*Options.AssumedBlock}
                                         : plausibleBlocks(Kernel)) {
    Launch = imagineLaunch(Kernel, Block, Options.Facts, Host.Terms);
    ScenarioMaker Maker(Linked, Launch, Search);
    for (const Variant &Way : Maker.variants(true)) {
      VariantTrials S = {Host, Launch, Maker, Way, Trials};
      tryLikelyInputs(S, true);
      if (hasSureFault(Trials))
        tryToClear(S);
    }
    if (!Trials.empty() && !hasSureFault(Trials))
      break;
  }
  noteBlockSizes(Launch, [] { return true; });
  llvm::append_range(Out.Findings, compareTrials(Trials));
}

} // namespace smemlint
