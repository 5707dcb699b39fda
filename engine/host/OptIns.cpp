#include "engine/host/OptIns.h"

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

Term OptIns::optInPlusOne(const LinkedFunction &Kernel) {
  return Objects.contents(OptInObject)
      ->read(Values, optInOffset(Kernel), Type::I64);
}

/// The most dynamic shared memory that a launch of \p Kernel may now have.
Term OptIns::allowedBytes(const LinkedFunction &Kernel) {
  Term OptInPlusOne = optInPlusOne(Kernel);
  return Terms.select(
      Terms.cast(Type::Bool, OptInPlusOne),
      Terms.binary(Op::Sub, OptInPlusOne, Terms.constant(Type::I64, 1)),
      Terms.constant(Type::I64,
                     DefaultSharedBytes - Kernel.sharedLayout().StaticBytes));
}

/// A size that is too large is refused. But a program that goes on to launch it
/// is at fault all the same, so the refusal only casts doubt on a guard.
Term OptIns::refuses(const Node &N) {
  const LinkedFunction *Kernel = Host.functionAt(Host.value(N, 0));
  Term Bytes = Host.value(N, 1);
  Term TooLarge = Kernel && Flow.isLive()
                      ? Terms.binary(Op::Gt, Bytes, allowedBytes(*Kernel))
                      : Terms.boolean(true);
  SizeTests.push_back(Values.unset(Type::Bool));
  return Terms.both(TooLarge, Terms.negate(SizeTests.back()));
}

/// No kernel has the first slot of the opt-in table, so the error is kept
/// there.
Term OptIns::lastError(Type Ty) {
  return Terms.cast(Ty,
                    Objects.contents(OptInObject)->read(Values, 0, Type::I64));
}

void OptIns::setLastError(Term Status) {
  if (Status != lastError(Terms[Status].Ty))
    Objects.write(OptInObject,
                  {0, sizeof(int64_t), Terms.cast(Type::I64, Status), false});
}

Term OptIns::setAttribute(const Node &N) {
  Term Pointer = Host.value(N, 0), Attribute = Host.value(N, 1);
  Term Bytes = Terms.cast(Type::I64, Host.value(N, 2));
  if (!Flow.isLive())
    return {};
  bool SetsSize = Terms.valueOf(Attribute).value_or(
                      MaxDynamicSharedAttribute) == MaxDynamicSharedAttribute;
  Term Fails = Terms.boolean(false);
  Targets Kernels = Host.targetsOf(Pointer);
  if (SetsSize && Kernels.empty())
    Host.assume(Assumption::UnseenOptIn, N);
  for (const Target &Choice : Kernels) {
    const LinkedFunction *Kernel =
        Host.program().function(objectAt(Choice.Address));
    if (SetsSize && !Kernel)
      Host.assume(Assumption::UnseenOptIn, N);
    if (!Kernel)
      continue;
    AttributeCall Call = {Kernel, Stack.trail(N), SetsSize, Bytes};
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
    Objects.write(OptInObject,
                  {Offset, Offset + int64_t(sizeof(int64_t)), New, false});

    // Stopping is how a program refuses an input that is too large. It is a
    // fault only for a size that the program itself chose.
    if (Terms.valueOf(TooLarge) != 0 && Terms[Bytes].ConstantLeaves &&
        Kernel->IR->HasBody)
      pendRefusal(Call, Old, TooLarge);
  }
  Type Status = N.Ty == Type::Void ? Type::U32 : N.Ty;
  Term Invalid = Terms.constant(Status, InvalidValueStatus);
  setLastError(Terms.select(Fails, Invalid, lastError(Status)));
  return Terms.select(Fails, Invalid, Terms.constant(Status, 0));
}

void OptIns::pendRefusal(const AttributeCall &Call, Term OptInPlusOne,
                         Term Fails) {
  HostLaunch Record = {
      .Kernel = Call.Kernel, .Where = Call.Where, .Guards = Host.guards()};
  Record.Grid.fill(Terms.constant(Type::U32, 1));
  Record.Block = Record.Grid;
  Record.Bytes = Terms.cast(Type::U64, Call.Value);
  Record.OptInPlusOne = OptInPlusOne;
  Record.Attempt = Call;
  Record.Assumed = Host.assumed();
  Record.IsRefusal = true;
  PendingRefusal = {std::move(Record), Fails, Flow.path()};
}

void OptIns::recordRefusal() {
  std::optional<Refusal> Last = std::exchange(PendingRefusal, std::nullopt);
  if (Last && !Host.assumed().has(Assumption::CaughtError))
    Result.Launches.push_back(std::move(Last->Record));
}

void OptIns::noteExit() {
  if (!PendingRefusal || Flow.isProbing())
    return;
  const Refusal &Last = *PendingRefusal;
  if (Terms.valueOf(Last.Fails)
          ? Flow.path() == Last.Where
          : Host.paths().isExtension(Flow.path(), Last.Where, Last.Fails))
    recordRefusal();
}

void OptIns::finish() {
  if (PendingRefusal && Host.startsAtMain() &&
      Terms.valueOf(PendingRefusal->Fails))
    recordRefusal();
}

Term OptIns::kernelBytes(const Node &N) {
  const LinkedFunction *Kernel = Host.functionAt(Host.value(N, 0));
  if (!Kernel || !Flow.isLive())
    return Values.unset(N.Ty);
  return N.Kind == Op::AllowedBytes
             ? Terms.cast(N.Ty, allowedBytes(*Kernel))
             : Terms.constant(N.Ty, Kernel->sharedLayout().StaticBytes);
}

Term OptIns::property(const Node &N) {
  ir::DeviceProperty Which = N.deviceProperty();
  Result.DependsOnArch |= Which < ir::DeviceProperty::LastError;
  const ArchLimits &Limits = *Result.Limits;
  // With no architecture named, the host must agree with the device code.
  unsigned Arch =
      Result.Arch ? Result.Arch : Stack.function().Unit->IR->ParsedArch;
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
  llvm_unreachable("every property has a value");
}

} // namespace smemlint
