#include "engine/analysis/LaunchAnalysis.h"
#include "engine/search/Unlaunched.h"
#include "llvm/Support/SaveAndRestore.h"

namespace smemlint {

/// Past this or ThriftyDefinitionWork, a launch gets only its first scenario
/// and block, unless a fault in them has to be confirmed.
constexpr uint64_t MaxLaunchWork = 40'000'000;
/// Past this, a kernel's further instantiations and launches get no advice.
constexpr uint64_t MaxAdviceWork = 1'000'000'000;
/// Below this, a launch also gets sizes that reach code which others may not.
constexpr uint64_t CheapLaunchWork = 15'000'000;
constexpr uint64_t WorkPerTermCopied = 200;

bool LaunchAnalysis::isThrifty() const {
  return LaunchWork + (Searching ? Searching->work() : 0) > MaxLaunchWork ||
         isDefinitionCostly();
}

bool LaunchAnalysis::isDefinitionCostly() const {
  return Before.Work + Own.Work > ThriftyDefinitionWork;
}

const BlockRun &LaunchAnalysis::runBlock(const KernelCall &Call, Dim3 Index) {
  auto [It, IsNew] = Runs.try_emplace({Call, Index});
  if (IsNew) {
    It->second = executeBlock(Linked, Call, Index);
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
  if (!First.DependsOnBlock || (isThrifty() && First.Activity))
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
  if (Grid.X < 3 || isThrifty() ||
      Along(Grid.X - 2).Activity != Last.Activity ||
      Along(0).Activity == Last.Activity)
    return Blocks;
  uint32_t Low = 0, High = Grid.X - 2;
  while (High - Low > 1 && !isThrifty())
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

void LaunchAnalysis::noteCoverage(const Subject &S, const Scenario &Given,
                                  const BlockRun &Run) {
  KernelOutcome Outcome;
  Outcome.WasRun = !Run.IsRuledOut;
  Outcome.WasReached =
      Outcome.WasRun && (Run.Activity || isFixed(S.Host, S.Launch, Given));
  for (const Gap &Missed : Run.Gaps)
    (Run.IsRuledOut ? Outcome.Rejections : Outcome.Gaps)
        .push_back({Role::Detail, Missed.Where.span(), Missed.Reason});
  if (!S.Launch.Bytes && Run.Dynamic.First)
    Outcome.Gaps.push_back({Role::Detail, S.Launch.Kernel->place().span(),
                            "no launch is in sight, so the size of its dynamic "
                            "memory is not checked"});
  if (Given.HasLostSize && Run.Dynamic.First)
    Outcome.Gaps.push_back(
        {Role::Detail, S.Launch.Where.place().span(),
         "the size of its block or its dynamic memory comes from code "
         "that was not followed"});
  WasRun |= Outcome.WasRun;
  Results One;
  One.Kernels[S.Launch.Kernel->Original] = std::move(Outcome);
  Out.append(std::move(One));
}

void LaunchAnalysis::attempt(const Subject &S,
                             const std::optional<Scenario> &Given) {
  if (!Given)
    return;
  auto Same = llvm::find_if(
      S.Trials, [&](const Trial &T) { return T.Call == Given->Call; });
  if (Same != S.Trials.end() && Given->Aim != Purpose::Boundary)
    return;
  const HostLaunch &Launch = S.Launch;
  Trial Made = {Given->Aim, Given->Call, Given->Threshold};
  Made.IsTrusted = Launch.HasAllGuards && !S.Way.IsDoubtful;
  Made.IsImagined = Launch.Where.Steps.empty();
  Evidence Seen = {S.Host, Launch, *Given,
                   Launch.Kernel->sharedLayout().StaticBytes};
  checkLimits(Seen, Made.Faults);

  LaunchSummary Summary = {Seen.witness(), isFixed(S.Host, Launch, *Given),
                           Given->OptInBytes
                               ? *Given->OptInBytes + Seen.StaticBytes
                               : DefaultSharedBytes};
  if (isWorthRunning(*Launch.Kernel) && !Launch.IsRefusal &&
      Given->Aim != Purpose::Huge) {
    std::vector<const BlockRun *> Blocks = runBlocks(Given->Call);
    if (Given->Aim < Purpose::Odd || !WasRun)
      for (const BlockRun *Run : Blocks)
        noteCoverage(S, *Given, *Run);
    if (llvm::any_of(Blocks,
                     [](const BlockRun *Run) { return Run->IsRuledOut; }))
      return;
    for (const BlockRun *Run : Blocks) {
      Seen.Run = Run;
      for (auto *Rule : {checkDynamicSize, checkOutOfBounds, checkMisaligned,
                         checkDivergentBarrier, checkOverlap, checkRaces,
                         checkUninitialized})
        Rule(Seen, Made.Faults);
      for (const Site &At : Run->Sites) {
        auto &[Times, Lanes, StoredSameValue] = Made.Reached[At.Key];
        StoredSameValue |= At.StoredSameValue;
        Times = std::max(Times, At.TimesRun);
        Lanes = std::max(Lanes, At.MostLanes);
      }
      Summary.Launch.NeededBytes =
          std::max(Summary.Launch.NeededBytes, Run->Dynamic.Bytes);
    }
  }
  doubtGuesses(Launch, *Given, Made);
  if (Options.Advises && S.Trials.empty() && !Launch.IsRefusal &&
      Given->Aim != Purpose::Huge) {
    if (Before.AdviceWork + Own.AdviceWork <= MaxAdviceWork)
      Summary.Profile = Advice.examine(Seen, Out.Findings, Own.AdviceWork);
    Out.Kernels[Launch.Kernel->Original].WasRun |=
        !isWorthRunning(*Launch.Kernel);
  }
  if (S.Trials.empty() && !Made.IsImagined && !Launch.IsRefusal)
    Out.Launches.push_back(std::move(Summary));
  for (const Candidate &Fault : Made.Faults)
    Made.FaultKeys.insert(Fault.Key);
  S.Trials.push_back(std::move(Made));
}

static bool hasSureFault(llvm::ArrayRef<Trial> Trials) {
  return llvm::any_of(Trials, [](const Trial &T) {
    return llvm::any_of(
        T.Faults, [](const Candidate &C) { return C.IsSure && !C.IsEcho; });
  });
}

void LaunchAnalysis::tryLikelyInputs(const Subject &S, bool IsFirstVariant) {
  attempt(S, S.Maker.make(S.Way, Purpose::Large));
  for (Purpose Aim : {Purpose::Typical, Purpose::PartialBlock, Purpose::Open})
    if (S.Trials.empty() || (IsFirstVariant && !isThrifty()))
      attempt(S, S.Maker.make(S.Way, Aim));
  if (IsFirstVariant && !isDefinitionCostly())
    attempt(S, S.Maker.make(S.Way, Purpose::Small));
  if (LaunchWork < CheapLaunchWork && !isThrifty())
    attempt(S, S.Maker.make(S.Way, Purpose::Rising));
  if (S.Launch.HasAllGuards && !S.Way.IsDoubtful && !isThrifty())
    for (const Scenario &Largest : S.Maker.boundaries(S.Way))
      attempt(S, Largest);
  if (!Options.SeeksPossible)
    return;
  if (!isThrifty())
    attempt(S, S.Maker.make(S.Way, Purpose::Odd));
  uint64_t StaticBytes = S.Launch.Kernel->sharedLayout().StaticBytes;
  for (uint64_t LimitBytes : {DefaultSharedBytes, S.Host.Limits->blockBytes()})
    attempt(S, S.Maker.exceeding(S.Way, LimitBytes -
                                            std::min(LimitBytes, StaticBytes)));
}

/// Most launches are clean, so the inputs that could clear a fault are tried
/// only when there is one.
void LaunchAnalysis::tryToClear(const Subject &S) {
  for (Purpose Aim :
       {Purpose::Typical, Purpose::Open, Purpose::Equal, Purpose::WideBlock,
        Purpose::NarrowBlock, Purpose::Rising, Purpose::Falling, Purpose::Vast,
        Purpose::Ones, Purpose::OneThread, Purpose::Zeros})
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
  InputSearch Search(Host.Terms, isThrifty() && !IsLastChance);
  llvm::SaveAndRestore<const InputSearch *> Scope(Searching, &Search);
  ScenarioMaker Maker(Linked, Launch, Search);
  std::vector<Variant> Ways = Maker.variants(!isThrifty());
  // Doubtful variants may be mismatched, so they are judged all together.
  std::vector<Trial> Doubtful;
  std::vector<Finding> Found;
  for (const Variant &Way : Ways) {
    if (&Way != &Ways.front() && isThrifty())
      break;
    std::vector<Trial> Trials;
    Subject S = {Host, Launch, Maker, Way, Way.IsDoubtful ? Doubtful : Trials};
    tryLikelyInputs(S, &Way == &Ways.front());
    if (hasSureFault(S.Trials) || S.Trials.empty())
      tryToClear(S);
    llvm::append_range(Found, reachVerdicts(Trials));
  }
  llvm::append_range(Found, reachVerdicts(Doubtful));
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
  for (Dim3 Block : Options.AssumedBlock ? std::vector{*Options.AssumedBlock}
                                         : plausibleBlocks(Kernel)) {
    HostLaunch Launch =
        imagineLaunch(Kernel, Block, Options.Assumptions, Host.Terms);
    ScenarioMaker Maker(Linked, Launch, Search);
    for (const Variant &Way : Maker.variants(true)) {
      Subject S = {Host, Launch, Maker, Way, Trials};
      tryLikelyInputs(S, true);
      if (hasSureFault(Trials))
        tryToClear(S);
    }
    if (!Trials.empty() && !hasSureFault(Trials))
      break;
  }
  llvm::append_range(Out.Findings, reachVerdicts(Trials));
}

} // namespace smemlint
