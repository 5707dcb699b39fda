// The host's launches, opt-ins and device queries.

#include "checks/host/Explorer.h"

namespace smemlint {

using ir::Node;
using ir::Op;
using ir::Type;

/// For one launch site, call path and kernel: the shapes kept, and the sets of
/// arguments kept for each shape.
constexpr unsigned MaxShapesPerLaunch = 16, MaxArgumentSetsPerShape = 3;
/// cudaErrorInvalidValue.
constexpr int64_t InvalidValueStatus = 1;
/// Any count would do; this is an A100's.
constexpr int64_t TypicalMultiprocessors = 108;

static int64_t optInOffset(const LinkedFunction &Kernel) {
  return int64_t(Kernel.Object) * sizeof(int64_t);
}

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

void Explorer::record(HostLaunch Launch, const Node &N) {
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
    return;
  ++ArgumentSets;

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

/// The most dynamic shared memory that a launch of \p Kernel may now have.
Term Explorer::allowedBytes(const LinkedFunction &Kernel) {
  Term OptInPlusOne =
      contents(OptInObject)->read(*this, optInOffset(Kernel), Type::I64);
  return Terms.select(
      Terms.cast(Type::Bool, OptInPlusOne),
      Terms.binary(Op::Sub, OptInPlusOne, Terms.constant(Type::I64, 1)),
      Terms.constant(Type::I64,
                     DefaultSharedBytes - layOutShared(Kernel).StaticBytes));
}

/// A size that is too large is refused. But a program that goes on to launch it
/// is at fault all the same, so the refusal only casts doubt on a guard.
Term Explorer::evalRefuses(const Node &N) {
  const LinkedFunction *Kernel = functionAt(value(N, 0));
  Term Bytes = value(N, 1);
  Term TooLarge = Kernel && Now.IsLive
                      ? Terms.binary(Op::Gt, Bytes, allowedBytes(*Kernel))
                      : boolean(true);
  SizeTests.push_back(unset(Type::Bool));
  return Terms.both(TooLarge, Terms.negate(SizeTests.back()));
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
    Launch.OptInPlusOne =
        contents(OptInObject)->read(*this, optInOffset(*Kernel), Type::I64);
    for (auto [I, Param] : llvm::enumerate(Kernel->IR->Params)) {
      Term Passed;
      if (N.Aux)
        Passed =
            load(Terms.binary(Op::Add, Values[ArgumentsAt],
                              Terms.constant(Type::I64, I * sizeof(void *))),
                 Type::Ptr);
      else
        Passed = ArgumentsAt + I < Values.size() ? Values[ArgumentsAt + I]
                                                 : unset(Param.Ty);
      Launch.Arguments.push_back(readArgument(Param, Passed, N.Aux));
      if (!Param.AggregateBytes)
        name(Launch.Arguments.back().Fields[0].second,
             Kernel->text(Param.Name));
    }
    Launch.Kind = ir::LaunchKind(N.Imm);
    if (Launch.Kind == ir::LaunchKind::ReplacesNode) {
      auto Added = llvm::find_if(
          llvm::reverse(Result.Launches), [&](const HostLaunch &Earlier) {
            return Earlier.Kernel == Kernel &&
                   Earlier.Kind == ir::LaunchKind::AddsNode;
          });
      if (Added != Result.Launches.rend())
        Result.Launches.erase(std::prev(Added.base()));
    }
    forgetDeviceWrites(Launch);
    record(std::move(Launch), N);
  }
  Now.Where = Before;
  Departures = Departed;
  return N.Ty == Type::Void ? Term() : Terms.constant(N.Ty, 0);
}

/// No kernel has the first slot of the opt-in table, so the error is kept
/// there.
Term Explorer::lastError(Type Ty) {
  return Terms.cast(Ty, contents(OptInObject)->read(*this, 0, Type::I64));
}

void Explorer::setLastError(Term Status) {
  if (Status != lastError(Terms[Status].Ty))
    writeCell(OptInObject,
              {0, sizeof(int64_t), Terms.cast(Type::I64, Status), false});
}

Term Explorer::evalSetAttribute(const Node &N) {
  Term Pointer = value(N, 0), Attribute = value(N, 1);
  Term Bytes = Terms.cast(Type::I64, value(N, 2));
  if (!Now.IsLive)
    return {};
  bool SetsSize = Terms.valueOf(Attribute).value_or(
                      MaxDynamicSharedAttribute) == MaxDynamicSharedAttribute;
  Term Fails = boolean(false);
  Targets Kernels = targetsOf(Pointer);
  HasUnknownOptIn |= SetsSize && Kernels.empty();
  for (const Target &Choice : Kernels) {
    const LinkedFunction *Kernel = Linked.function(objectAt(Choice.Address));
    HasUnknownOptIn |= SetsSize && !Kernel;
    if (!Kernel)
      continue;
    AttributeCall Call = {Kernel, trail(N), SetsSize, Bytes};
    AttributeCalls.push_back(Call);
    if (!SetsSize)
      continue;
    Result.DependsOnArch = true;
    int64_t Room =
        Result.Limits->blockBytes() - layOutShared(*Kernel).StaticBytes;
    Term TooLarge =
        Terms.binary(Op::Gt, Bytes, Terms.constant(Type::I64, Room));
    Fails = Terms.either(Fails, Terms.both(Choice.When, TooLarge));

    int64_t Offset = optInOffset(*Kernel);
    Term Old = contents(OptInObject)->read(*this, Offset, Type::I64);
    Term New = Terms.select(
        TooLarge, Old,
        Terms.binary(Op::Add, Bytes, Terms.constant(Type::I64, 1)));
    if (Kernels.size() > 1)
      New = Terms.select(Choice.When, New, Old);
    writeCell(OptInObject,
              {Offset, Offset + int64_t(sizeof(int64_t)), New, false});

    if (Terms.valueOf(TooLarge) == 0 || !Kernel->IR->HasBody)
      continue;
    HostLaunch Record = {
        .Kernel = Kernel, .Where = Call.Where, .Guards = guards()};
    Record.Grid.fill(Terms.constant(Type::U32, 1));
    Record.Block = Record.Grid;
    Record.Bytes = Terms.cast(Type::U64, Bytes);
    Record.OptInPlusOne = Old;
    Record.Attempt = Call;
    Record.HasAllGuards = !HasLostGuard;
    Record.IsRefusal = true;
    PendingRefusal = {std::move(Record), TooLarge, Now.Where};
  }
  Type Status = N.Ty == Type::Void ? Type::U32 : N.Ty;
  Term Invalid = Terms.constant(Status, InvalidValueStatus);
  setLastError(Terms.select(Fails, Invalid, lastError(Status)));
  return Terms.select(Fails, Invalid, Terms.constant(Status, 0));
}

void Explorer::recordRefusal() {
  if (!MayRecover)
    Result.Launches.push_back(std::move(PendingRefusal->Record));
  PendingRefusal.reset();
}

/// A refused opt-in is a fault if the program stops for it, and none if the
/// program goes on to a fallback.
void Explorer::noteExit() {
  if (!PendingRefusal || IsProbing)
    return;
  const Condition &Last = Conditions[Now.Where];
  if (Terms.valueOf(PendingRefusal->Fails)
          ? Now.Where == PendingRefusal->Where
          : Last.Parent == PendingRefusal->Where &&
                Last.Holds == PendingRefusal->Fails)
    recordRefusal();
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

Term Explorer::evalProperty(const Node &N) {
  if (N.Kind != Op::Property) {
    const LinkedFunction *Kernel = functionAt(value(N, 0));
    if (!Kernel || !Now.IsLive)
      return unset(N.Ty);
    return N.Kind == Op::AllowedBytes
               ? Terms.cast(N.Ty, allowedBytes(*Kernel))
               : Terms.constant(N.Ty, layOutShared(*Kernel).StaticBytes);
  }
  auto Which = ir::DeviceProperty(N.Imm);
  Result.DependsOnArch |= Which < ir::DeviceProperty::LastError;
  const ArchLimits &Limits = *Result.Limits;
  // With no architecture named, the host must agree with the device code.
  unsigned Arch = Result.Arch ? Result.Arch : function().Unit->IR->ParsedArch;
  auto Of = [&](int64_t Value) { return Terms.constant(N.Ty, Value); };
  switch (Which) {
  case ir::DeviceProperty::LastError:
  case ir::DeviceProperty::PeekedError: {
    Term Status = lastError(N.Ty);
    if (Which == ir::DeviceProperty::LastError)
      setLastError(Of(0));
    return Status;
  }
  case ir::DeviceProperty::SharedPerBlock:
    return Of(DefaultSharedBytes);
  case ir::DeviceProperty::SharedPerBlockOptIn:
    return Of(Limits.blockBytes());
  case ir::DeviceProperty::SharedPerMultiprocessor:
    return Of(Limits.multiprocessorBytes());
  case ir::DeviceProperty::ReservedSharedPerBlock:
    return Of(Limits.reservedBytes());
  case ir::DeviceProperty::ThreadsPerMultiprocessor:
    return Of(Limits.MultiprocessorThreads);
  case ir::DeviceProperty::Multiprocessors:
    return Of(TypicalMultiprocessors);
  case ir::DeviceProperty::Major:
    return Of(Arch / 10);
  case ir::DeviceProperty::Minor:
    return Of(Arch % 10);
  }
  return unset(N.Ty);
}

} // namespace smemlint
