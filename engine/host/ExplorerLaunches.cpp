// The host's launches.

#include "engine/host/Explorer.h"

namespace smemlint {

using ir::Node;
using ir::Op;
using ir::Type;

/// For one launch site, call path and kernel: the shapes kept, and the sets of
/// arguments kept for each shape.
constexpr unsigned MaxShapesPerLaunch = 16, MaxArgumentSetsPerShape = 3;

Trail Explorer::trail(const Node &N) const {
  Trail Steps;
  const Node *At = &N;
  for (const Frame *F = Top; F; At = F->Call, F = F->Caller)
    Steps.Steps.push_back({F->Fn->place(*At), F->Fn});
  return Steps;
}

std::vector<Term> Explorer::guards() const {
  std::vector<Term> Guards;
  for (HostPath At = Now.Where; At; At = Conditions[At].Parent)
    Guards.push_back(Conditions[At].Holds);
  std::reverse(Guards.begin(), Guards.end());
  return Guards;
}

HostArgument Explorer::readArgument(const ir::Param &Param, Term Passed,
                                    bool IsAddress) {
  HostArgument Argument;
  if (!Param.AggregateBytes) {
    Argument.Fields.emplace_back(0, IsAddress ? load(Passed, Param.Ty)
                                              : Terms.cast(Param.Ty, Passed));
    return Argument;
  }
  Targets Sources = targetsOf(Passed);
  if (Sources.size() != 1 || Sources[0].Offset)
    return Argument;
  int64_t Begin = offsetAt(Sources[0].Address);
  for (const Cell &C : contents(objectAt(Sources[0].Address))
                           ->slice(*this, Begin, Begin + Param.AggregateBytes))
    if (!C.IsOrigin)
      Argument.Fields.emplace_back(C.Begin - Begin, C.Held);
  return Argument;
}

/// If \p AreInArray, \p Passed is only the address of an array of their
/// addresses.
void Explorer::readArguments(HostLaunch &Launch, llvm::ArrayRef<Term> Passed,
                             bool AreInArray) {
  for (auto [I, Param] : llvm::enumerate(Launch.Kernel->IR->Params)) {
    Term One;
    if (AreInArray)
      One = load(Terms.binary(Op::Add, Passed[0],
                              Terms.constant(Type::I64, I * sizeof(void *))),
                 Type::Ptr);
    else
      One = I < Passed.size() ? Passed[I] : unset(Param.Ty);
    Launch.Arguments.push_back(readArgument(Param, One, AreInArray));
    if (!Param.AggregateBytes)
      name(Launch.Arguments.back().Fields[0].second,
           Launch.Kernel->text(Param.Name));
  }
}

/// A graph's node whose parameters are replaced never runs with the old ones.
void Explorer::dropLastNodeOf(const LinkedFunction &Kernel) {
  auto Added = llvm::find_if(llvm::reverse(Result.Launches),
                             [&](const HostLaunch &Earlier) {
                               return Earlier.Kernel == &Kernel &&
                                      Earlier.Kind == ir::LaunchKind::AddsNode;
                             });
  if (Added != Result.Launches.rend())
    Result.Launches.erase(std::prev(Added.base()));
}

/// Whether a guard asks about the launch's own size in a way that was not
/// followed, as `if (supported.count(threads))` does.
bool Explorer::isFilteredUnseen(const HostLaunch &Launch) const {
  std::vector<Term> Sizes = {Launch.Block[0], Launch.Bytes},
                    Answers = SizeTests;
  for (const HostArgument &Argument : Launch.Arguments)
    llvm::append_range(Sizes, llvm::make_second_range(Argument.Fields));
  for (Term Size : Sizes)
    if (int64_t Known = Terms.valueOf(Size).value_or(0); Known > 1)
      llvm::append_range(Answers, llvm::make_second_range(llvm::make_range(
                                      Verdicts.equal_range(Known))));
  if (Answers.empty())
    return false;
  std::vector<Term> Tested = Terms.inputsOf(Launch.Guards);
  return llvm::any_of(Terms.inputsOf(Answers), [&](Term Input) {
    return llvm::binary_search(Tested, Input);
  });
}

/// Counts \p Launch among its site's, its shape's and its equals.
bool Explorer::isWorthRecording(const HostLaunch &Launch, const Node &N) {
  std::vector<uint64_t> Key = {Launch.Kernel->Object, uint64_t(&N)};
  for (const Frame *F = Top; F; F = F->Caller)
    Key.push_back(uint64_t(F->Call));
  unsigned &Shapes = TimesRecorded[Key];
  for (Term T : {Launch.Block[0], Launch.Block[1], Launch.Block[2],
                 Launch.Bytes, Launch.OptInPlusOne})
    Key.push_back(T.Id);
  unsigned &ArgumentSets = TimesRecorded[Key];
  Key.push_back(Launch.Grid[0].Id);
  for (const HostArgument &Argument : Launch.Arguments)
    for (auto [Offset, Field] : Argument.Fields)
      Key.push_back(Terms[Field].Ty < Type::Ptr ? Field.Id : 0);
  if (TimesRecorded[Key]++ || ArgumentSets >= MaxArgumentSetsPerShape ||
      (!ArgumentSets && Shapes++ >= MaxShapesPerLaunch))
    return false;
  ++ArgumentSets;
  return true;
}

void Explorer::record(HostLaunch Launch, const Node &N) {
  Launch.Where = trail(N);
  Launch.Guards = guards();
  Launch.MayBeFiltered = isFilteredUnseen(Launch);
  Launch.HasAllGuards = !HasLostGuard;
  Launch.MayOptInElsewhere = HasUnknownOptIn || HasLostGuard;
  for (const AttributeCall &Call : AttributeCalls) {
    auto Fit = [&](const AttributeCall &C) {
      return 2 * (C.Kernel == Launch.Kernel) + C.SetsSize;
    };
    if (!Launch.Attempt || Fit(Call) >= Fit(*Launch.Attempt))
      Launch.Attempt = Call;
  }
  Result.Launches.push_back(std::move(Launch));
}

/// The host sees what a kernel writes to managed or mapped memory.
void Explorer::forgetDeviceWrites(const HostLaunch &Launch) {
  for (auto [Param, Argument] :
       llvm::zip(Launch.Kernel->IR->Params, Launch.Arguments))
    for (auto [Offset, Field] : Argument.Fields)
      if (Terms[Field].Ty == Type::Ptr &&
          (Param.MayWrite || Param.AggregateBytes))
        for (const Target &To : targetsOf(Field))
          if (!isLocalObject(objectAt(To.Address)))
            forgetObject(objectAt(To.Address));
  const Memory<Term> Before = Now.Objects;
  for (ObjectId Id : llvm::make_first_range(Before.entries())) {
    const LinkedGlobal *G = Linked.global(Id);
    if (!G)
      break;
    if (G->IR->Where == ir::Space::Device)
      forgetObject(Id);
  }
}

Term Explorer::evalLaunch(const Node &N) {
  constexpr unsigned GridAt = 1, BlockAt = 4, BytesAt = 7, ArgumentsAt = 8;
  llvm::SmallVector<Term, 16> Values;
  for (unsigned I = 0; I < N.NumOperands; ++I)
    Values.push_back(value(N, I));
  if (!Now.IsLive || IsProbing)
    return {};
  PendingRefusal.reset();
  Targets Kernels = targetsOf(Values[0]);
  HostPath Before = Now.Where;
  unsigned Departed = Departures;
  for (const Target &Choice : Kernels) {
    const LinkedFunction *Kernel = Linked.function(objectAt(Choice.Address));
    if (!Kernel || !Kernel->IR->IsKernel || !Kernel->IR->HasBody)
      continue;
    Now.Where = extend(Before, Choice.When);
    HostLaunch Launch;
    Launch.Kernel = Kernel;
    Launch.Size = function().place(operand(N, BytesAt));
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Launch.Grid[Axis] = Terms.cast(Type::U32, Values[GridAt + Axis]);
      Launch.Block[Axis] = Terms.cast(Type::U32, Values[BlockAt + Axis]);
    }
    Launch.Bytes = Terms.cast(Type::U64, Values[BytesAt]);
    Launch.OptInPlusOne = optInPlusOne(*Kernel);
    readArguments(Launch, llvm::ArrayRef(Values).drop_front(ArgumentsAt),
                  N.Aux);
    Launch.Kind = ir::LaunchKind(N.Imm);
    if (Launch.Kind == ir::LaunchKind::ReplacesNode)
      dropLastNodeOf(*Kernel);
    forgetDeviceWrites(Launch);
    if (isWorthRecording(Launch, N))
      record(std::move(Launch), N);
  }
  Now.Where = Before;
  Departures = Departed;
  return N.Ty == Type::Void ? Term() : Terms.constant(N.Ty, 0);
}

void Explorer::finishLaunches(bool IsOutermost) {
  if (PendingRefusal && StartsAtMain && Terms.valueOf(PendingRefusal->Fails))
    recordRefusal();
  bool SawWholeProgram = StartsAtMain && Deferred.empty() && Steps <= Deadline;
  bool HasBlindOptIn =
      llvm::any_of(Linked.blindOptIns(), [&](const LinkedFunction *Fn) {
        return !StepsSpentIn.contains(Fn);
      });
  for (HostLaunch &Launch : Result.Launches) {
    Launch.MayOptInElsewhere |= HasBlindOptIn && Launch.Kernel->IsAddressTaken;
    Launch.HasAllGuards &= IsOutermost;
    Launch.HasHiddenCallers = !IsOutermost;
    Launch.MayOptInElsewhere |=
        llvm::any_of(Launch.Kernel->Callers, [&](const LinkedFunction *Fn) {
          return Fn->ReachesOptIn && !StepsSpentIn.contains(Fn) &&
                 (!SawWholeProgram || Fn->Callers.empty());
        });
    auto IsOwn = [&](const AttributeCall &Call) {
      return Call.Kernel == Launch.Kernel && Call.SetsSize;
    };
    if (Launch.Attempt && IsOwn(*Launch.Attempt))
      continue;
    if (auto Late = llvm::find_if(AttributeCalls, IsOwn);
        Late != AttributeCalls.end()) {
      Launch.Attempt = *Late;
      Launch.AttemptIsLate = true;
    }
  }
}

} // namespace smemlint
