#include "engine/analysis/Replay.h"
#include "engine/host/Explorer.h"
#include "engine/verdict/Doubts.h"
#include <map>

namespace smemlint {

void completeWitnesses(ScenarioMaker &Maker, std::vector<Finding> &Findings) {
  if (Findings.empty())
    return;
  std::optional<std::vector<WitnessInput>> Others = Maker.otherInputs();
  if (!Others)
    return Findings.clear();
  for (Finding &F : Findings) {
    llvm::append_range(F.Evidence.Inputs, *Others);
    for (Finding &Merged : F.Merged)
      llvm::append_range(Merged.Evidence.Inputs, *Others);
  }
}

/// What \p Inputs give the parameters of the entry of \p Host.
static EntryArguments argumentsOf(const Exploration &Host,
                                  llvm::ArrayRef<WitnessInput> Inputs) {
  EntryArguments Given;
  for (auto [I, Param] : llvm::enumerate(Host.Entry->IR->Params))
    for (const WitnessInput &One : Inputs)
      if (Param.Ty < ir::Type::Ptr && One.Name == Host.Entry->text(Param.Name))
        Given.try_emplace(I, One.Value);
  return Given;
}

static bool isSameLaunch(const HostLaunch &A, const HostLaunch &B) {
  return A.Kernel == B.Kernel && A.IsRefusal == B.IsRefusal &&
         A.Where.place() == B.Where.place();
}

namespace {

/// What the entry does with one set of arguments.
struct Replayed {
  /// No budget kept it from any launch.
  bool IsWhole = false;
  std::vector<Finding> Findings;
};

} // namespace

static Replayed replay(const AnalysisInputs &In, const Exploration &Host,
                       const EntryArguments &Arguments, LaunchChecker Check) {
  const HostLaunch &Launch = Host.Launches.front();
  Exploration Again = explore(In.Linked, *Host.Entry,
                              !Launch.Assumed.has(Assumption::HiddenCallers),
                              Host.Arch, In.Options.Facts, Arguments);
  Replayed Made = {Again.IsWhole};
  for (const HostLaunch &Other : Again.Launches) {
    if (!isSameLaunch(Other, Launch))
      continue;
    Made.IsWhole &= !Other.Assumed.has(Assumption::DroppedLaunches);
    Exploration Alone = isolate(Again, Other);
    llvm::append_range(Made.Findings, Check(Alone));
  }
  return Made;
}

void replayWitnesses(const AnalysisInputs &In, const Exploration &Host,
                     std::vector<Finding> &Findings, LaunchChecker Check) {
  if (!Host.Entry || Host.Entry->IR->IsMain)
    return;
  std::map<EntryArguments, Replayed> Replays;
  std::set<std::pair<std::string, SourceSpan>> Confirmed;
  for (Finding &F : Findings) {
    EntryArguments Arguments = argumentsOf(Host, F.Evidence.Inputs);
    // With no arguments, the entry would only do again what it did.
    if (F.IsPossible || F.Kind == FaultKind::Advice || Arguments.empty() ||
        Confirmed.contains({F.CheckName, F.Where}))
      continue;
    auto [It, IsNew] = Replays.try_emplace(Arguments);
    if (IsNew)
      It->second = replay(In, Host, Arguments, Check);
    if (!It->second.IsWhole ||
        llvm::any_of(It->second.Findings, [&](const Finding &Again) {
          return Again.Kind == F.Kind && Again.Where == F.Where;
        }))
      Confirmed.emplace(F.CheckName, F.Where);
    else
      makePossible(
          F, {Assumption::NotReplayed, Host.Launches.front().Where.place()});
  }
}

} // namespace smemlint
