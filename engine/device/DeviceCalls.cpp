#include "engine/device/DeviceCalls.h"

namespace smemlint {

using ir::Node;
using ir::Type;

constexpr unsigned MaxDeviceRecursion = 8;

static bool mayBeShared(const LaneValue &Value) {
  return Value.Piece || Value.ComesFromShared;
}

LaneValue DeviceCalls::unmodelled(const Node &N, ir::UnknownEffects Effects) {
  llvm::SmallVector<LaneValue, 4> Operands = Threads.flow().evalOperands(N);
  if (!Threads.isLive())
    return {};
  LaneValue Result = Threads.values().fresh(Source::Lost);
  bool Matters = Effects & (ir::MayStoreAnywhere | ir::MayLoadAnywhere |
                            ir::MayBeBarrier | ir::MayDivert);
  for (auto [I, Operand] : llvm::enumerate(Operands)) {
    if (Operand.Piece && N.Ty == Type::Ptr) {
      Result.Piece = Operand.Piece;
      Result.MayStray = true;
    } else {
      Result.ComesFromShared |= mayBeShared(Operand);
    }
    if ((Effects & ir::MayStore) &&
        (Operand.Piece || Block.stack().operand(N, I).Ty == Type::Ptr))
      Matters |= Scalars.havoc(Operand, 0, Source::Lost);
  }
  llvm::StringRef Reason = Block.stack().text(N);
  if (Matters)
    Block.assume(Assumption::Unmodelled, N, Reason);
  if (Effects & ir::MayStoreAnywhere)
    Variables.havocAll();
  if (Effects & ir::MayBeBarrier)
    Order.waitUnknown(Threads.syncPoint(N), Assumption::Unmodelled, Reason);
  if (Effects & ir::MayDivert)
    Threads.flow().narrow(Threads.paths().pastLostTest(Threads.flow().path()));
  return Result;
}

LaneValue DeviceCalls::skipCall(const Node &N, const LinkedFunction *Callee,
                                llvm::ArrayRef<LaneValue> Arguments) {
  bool HasBody = Callee && Callee->IR->HasBody;
  // A library's function with no body is a builtin, and no barrier: lowering
  // knows those.
  bool IsBuiltin = Callee && Callee->IR->InLibrary && !HasBody;
  bool MayWriteShared = false, MayReadShared = false;
  for (auto [I, Argument] : llvm::enumerate(Arguments)) {
    if (Block.stack().operand(N, I + 1).Ty != Type::Ptr)
      continue;
    MayReadShared |= mayBeShared(Argument);
    if (!Callee || I >= Callee->IR->Params.size() ||
        Callee->IR->Params[I].MayWrite)
      MayWriteShared |= Scalars.havoc(Argument, 0, Source::Lost);
  }
  bool MaySync = HasBody ? Callee->ReachesSync : !IsBuiltin;
  bool NamesShared = HasBody ? Callee->ReachesShared : !IsBuiltin;
  if (MaySync || MayWriteShared || MayReadShared || NamesShared) {
    Assumption::Kind Why =
        HasBody ? Assumption::DeepCalls : Assumption::MissingBody;
    std::string Name =
        Callee ? "'" + Callee->name().str() + "'" : "a function pointer";
    Block.assume(Why, N, Name);
    if (MaySync || MayWriteShared)
      Order.waitUnknown(Threads.syncPoint(N), Why, Name);
  }
  if (NamesShared)
    Variables.havocAll();
  LaneValue Result =
      Threads.values().fresh(IsBuiltin ? Source::Chosen : Source::Lost);
  Result.ComesFromShared = llvm::any_of(Arguments, mayBeShared);
  return Result;
}

LaneValue DeviceCalls::call(const Node &N) {
  ThreadFlow &Flow = Threads.flow();
  llvm::SmallVector<LaneValue, 4> Values = Flow.evalOperands(N);
  if (Flow.isLive() && Threads.paths().stopsAt(N, Flow.path()))
    Flow.abandon();
  if (!Flow.isLive())
    return {};
  llvm::ArrayRef<LaneValue> Arguments = llvm::ArrayRef(Values).drop_front();
  const LinkedFunction *Callee = Threads.program().function(
      objectAt(Values[0].commonValue(Threads.lanes()).value_or(0)));
  if (!Callee || !Callee->IR->HasBody || Block.stack().isFull() ||
      Block.stack().activations(*Callee) >= MaxDeviceRecursion)
    return skipCall(N, Callee, Arguments);
  return Block.inCall(*Callee,
                      [&] { return Flow.call(*Callee, Arguments, &N); });
}

} // namespace smemlint
