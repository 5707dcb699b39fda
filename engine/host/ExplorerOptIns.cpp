// The host's opt-ins, and its queries of the device and of a kernel.

#include "engine/host/Explorer.h"

namespace smemlint {

using ir::Node;
using ir::Op;
using ir::Type;

/// cudaErrorInvalidValue.
constexpr int64_t InvalidValueStatus = 1;
/// Any count would do; this is an A100's.
constexpr int64_t TypicalMultiprocessors = 108;

static int64_t optInOffset(const LinkedFunction &Kernel) {
  return int64_t(Kernel.Object) * sizeof(int64_t);
}

/// One more than the bytes that \p Kernel is opted in to; 0 if it is not.
Term Explorer::optInPlusOne(const LinkedFunction &Kernel) {
  return contents(OptInObject)->read(*this, optInOffset(Kernel), Type::I64);
}

/// The most dynamic shared memory that a launch of \p Kernel may now have.
Term Explorer::allowedBytes(const LinkedFunction &Kernel) {
  Term OptInPlusOne = optInPlusOne(Kernel);
  return Terms.select(
      Terms.cast(Type::Bool, OptInPlusOne),
      Terms.binary(Op::Sub, OptInPlusOne, Terms.constant(Type::I64, 1)),
      Terms.constant(Type::I64,
                     DefaultSharedBytes - Kernel.sharedLayout().StaticBytes));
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
        Result.Limits->blockBytes() - Kernel->sharedLayout().StaticBytes;
    Term TooLarge =
        Terms.binary(Op::Gt, Bytes, Terms.constant(Type::I64, Room));
    Fails = Terms.either(Fails, Terms.both(Choice.When, TooLarge));

    int64_t Offset = optInOffset(*Kernel);
    Term Old = optInPlusOne(*Kernel);
    Term New = Terms.select(
        TooLarge, Old,
        Terms.binary(Op::Add, Bytes, Terms.constant(Type::I64, 1)));
    if (Kernels.size() > 1)
      New = Terms.select(Choice.When, New, Old);
    writeCell(OptInObject,
              {Offset, Offset + int64_t(sizeof(int64_t)), New, false});

    if (Terms.valueOf(TooLarge) != 0 && Kernel->IR->HasBody)
      pendRefusal(Call, Old, TooLarge);
  }
  Type Status = N.Ty == Type::Void ? Type::U32 : N.Ty;
  Term Invalid = Terms.constant(Status, InvalidValueStatus);
  setLastError(Terms.select(Fails, Invalid, lastError(Status)));
  return Terms.select(Fails, Invalid, Terms.constant(Status, 0));
}

void Explorer::pendRefusal(const AttributeCall &Call, Term OptInPlusOne,
                           Term Fails) {
  HostLaunch Record = {
      .Kernel = Call.Kernel, .Where = Call.Where, .Guards = guards()};
  Record.Grid.fill(Terms.constant(Type::U32, 1));
  Record.Block = Record.Grid;
  Record.Bytes = Terms.cast(Type::U64, Call.Value);
  Record.OptInPlusOne = OptInPlusOne;
  Record.Attempt = Call;
  Record.HasAllGuards = !HasLostGuard;
  Record.IsRefusal = true;
  PendingRefusal = {std::move(Record), Fails, Now.Where};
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

Term Explorer::evalProperty(const Node &N) {
  if (N.Kind != Op::Property) {
    const LinkedFunction *Kernel = functionAt(value(N, 0));
    if (!Kernel || !Now.IsLive)
      return unset(N.Ty);
    return N.Kind == Op::AllowedBytes
               ? Terms.cast(N.Ty, allowedBytes(*Kernel))
               : Terms.constant(N.Ty, Kernel->sharedLayout().StaticBytes);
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
