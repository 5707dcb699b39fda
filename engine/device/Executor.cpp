#include "engine/device/Executor.h"
#include "engine/device/BulkAccesses.h"
#include "engine/device/DeviceCalls.h"
#include "engine/device/Exchange.h"
#include "engine/device/LoopRunner.h"
#include <map>

namespace smemlint {

using ir::Node;
using ir::Op;
using ir::Type;

namespace {

/// Hands each operation to the class that runs it.
class Executor final : OperationRunner<LaneValue> {
public:
  Executor(const Program &Linked, RunningBlock &Block)
      : Block(Block), Stack(Block.stack()), Threads(Linked, Block, *this),
        Math(Threads.math()), Variables(Block),
        Order(makeOrdering(Block, Variables)), Shared(Block, Variables, *Order),
        Scalars(Threads, Shared, *Order),
        Bulk(Threads, Scalars, Shared, *Order),
        Calls(Threads, Scalars, Variables, *Order),
        Loops(Threads, Variables, *Order), Exchanges(Threads, *Order) {}

  void run() {
    Threads.flow().call(*Block.call().Kernel, arguments(), nullptr);
    Order->finish();
  }

private:
  LaneValue evaluate(const Node &N) override;
  LaneValue value(const Node &N, unsigned I) { return Threads.value(N, I); }
  std::vector<LaneValue> arguments();
  LaneValue special(ir::SpecialRegister Which);
  LaneValue name(const Node &N);
  LaneValue opaque(const Node &N);
  void exit(const Node &N);
  LaneValue barrier(const Node &N);
  /// Evaluates the operands of \p N, and then \p Apply if any thread is left.
  template <typename Function> LaneValue sync(const Node &N, Function Apply) {
    llvm::SmallVector<LaneValue, 2> Operands;
    for (unsigned I = 0; I < N.NumOperands; ++I)
      Operands.push_back(value(N, I));
    if (Threads.isLive())
      Apply(llvm::ArrayRef(Operands));
    return {};
  }

  RunningBlock &Block;
  CallStack &Stack;
  BlockThreads Threads;
  const LaneArithmetic &Math;
  SharedObjects Variables;
  std::unique_ptr<Ordering> Order;
  SharedMemory Shared;
  ThreadMemory Scalars;
  BulkAccesses Bulk;
  DeviceCalls Calls;
  LoopRunner Loops;
  Exchange Exchanges;
  std::array<std::optional<Column>, 3> ThreadIndices;
  /// By parent, declaration and address.
  std::map<std::tuple<PieceId, ir::LocId, uint64_t>, PieceId> UnionMembers;
};

} // namespace

std::vector<LaneValue> Executor::arguments() {
  llvm::ArrayRef<ir::Param> Params = Block.call().Kernel->IR->Params;
  ObjectStore<ThreadValues> &Objects = Threads.flow().objects();
  std::vector<LaneValue> Arguments;
  for (const ir::Param &Param : Params) {
    LaneValue Value =
        LaneValue::fromHost(symbolOf(Threads.values().newSymbol()));
    if (Param.AggregateBytes) {
      ObjectId Copy = Stack.newLocal();
      Objects.havoc(Copy, Value);
      Value = LaneValue::known(addressOf(Copy));
    }
    Arguments.push_back(Value);
  }
  for (const CallField &Field : Block.call().Fields) {
    LaneValue Given = Field.IsKnown
                          ? LaneValue::known(Field.Bits)
                          : LaneValue::fromHost(symbolOf(Field.Bits, 1));
    int64_t Begin = Field.OffsetBytes;
    if (Field.Param >= Params.size())
      Objects.write(
          Block.call().Kernel->symbols()[Field.Param - Params.size()]->Object,
          {Begin, Begin + ir::sizeInBytes(Field.Ty), Given, false});
    else if (Params[Field.Param].AggregateBytes)
      Objects.write(objectAt(Arguments[Field.Param].Base[0]),
                    {Begin, Begin + ir::sizeInBytes(Field.Ty), Given, false});
    else
      Arguments[Field.Param] = Given;
  }
  return Arguments;
}

LaneValue Executor::special(ir::SpecialRegister Which) {
  using enum ir::SpecialRegister;
  const KernelCall &Call = Block.call();
  unsigned Axis = unsigned(Which) % 3;
  auto Along = [&](Dim3 D) { return std::array{D.X, D.Y, D.Z}[Axis]; };
  switch (Which) {
  case ThreadX:
  case ThreadY:
  case ThreadZ: {
    std::optional<Column> &Indices = ThreadIndices[Axis];
    if (!Indices)
      Indices = Column::make(Block.numLanes(), [&](unsigned L) {
        return Along(threadOf(L, Call.Block));
      });
    return LaneValue::known(*Indices);
  }
  case BlockX:
  case BlockY:
  case BlockZ: {
    LaneValue Index = LaneValue::known(Along(Block.run().Index));
    Index.DependsOnBlock = Along(Call.Grid) > 1;
    return Index;
  }
  case BlockDimX:
  case BlockDimY:
  case BlockDimZ:
    return LaneValue::known(Along(Call.Block));
  case GridDimX:
  case GridDimY:
  case GridDimZ:
    return LaneValue::known(Along(Call.Grid));
  case Lane:
    return Threads.values().lanesInWarp();
  case ActiveMask:
    return Exchanges.activeMask();
  case DynamicBytes:
    return Call.DynamicBytes ? LaneValue::known(*Call.DynamicBytes)
                             : LaneValue::fromHost(symbolOf(0, 3));
  }
  llvm_unreachable("every register has a value");
}

LaneValue Executor::name(const Node &N) {
  LaneValue Pointer = value(N, 0);
  if (!Threads.isLive() || Block.libraryCall())
    return Pointer;
  if (!Pointer.Piece && Pointer.isKnown() && Pointer.Base.isUniform())
    if (const ShadowObject *In = Variables.find(objectAt(Pointer.Base[0])))
      Pointer.Piece = In->Root;
  if (!Pointer.Piece)
    return Pointer;
  const LaneMask &Lanes = Threads.lanes();
  PieceId Passing = 0;
  PieceId &Named = N.isUnionMember()
                       ? UnionMembers[{Pointer.Piece, N.Loc,
                                       Pointer.identity(Lanes.first())}]
                       : Passing;
  if (!Named)
    Named = Variables.name(Pointer, Lanes, Stack.text(N), Stack.place(N));
  Pointer.Piece = Named;
  return Pointer;
}

LaneValue Executor::opaque(const Node &N) {
  uint64_t Id = N.opaqueId();
  LaneValue Result = LaneValue::unknown(symbolOf(Id, 4), Source::Data);
  bool ComesFromShared = false;
  for (unsigned I = 0; I < N.NumOperands; ++I) {
    LaneValue Operand = value(N, I);
    ComesFromShared |= Operand.Piece || Operand.ComesFromShared;
    Result = Math.blended(Id, Result, Operand);
  }
  if (ir::isFloat(N.Ty))
    return Result;
  Result = Math.hashed(Id, Result);
  Result.ComesFromShared = ComesFromShared;
  return Result;
}

void Executor::exit(const Node &N) {
  if (N.isNormalExit())
    return Threads.flow().exit();
  // A trap that a thread reaches whatever the data ends the kernel, as the
  // author meant. One that needs certain data says that there is no such data.
  auto IsCertain = [&](unsigned L) { return !traitsOf(Threads.guards(), L); };
  if (Threads.lanes().filter(IsCertain).any()) {
    Block.assume(Assumption::RejectedLaunch, N);
    Block.stop(Assumption::RejectedLaunch, N);
  }
  Threads.flow().abandon();
}

LaneValue Executor::barrier(const Node &N) {
  LaneValue Predicate = N.NumOperands ? value(N, 0) : LaneValue();
  if (!Threads.isLive())
    return {};
  SyncPoint Here = Threads.syncPoint(N);
  Block.countBarrier(Here.Lanes, Here.Guards);
  Block.emit(BarrierReached{Here.At, Here.Lanes, Here.Guards,
                            Threads.paths().guardsSoFar()});
  Order->barrier(Here);
  return Predicate
             ? Exchanges.vote(N.voteKind(), Predicate, Block.numLanes(), {})
             : LaneValue();
}

LaneValue Executor::evaluate(const Node &N) {
  using Operands = llvm::ArrayRef<LaneValue>;
  if (ir::has(N.Kind, ir::Effect::Writes))
    Block.noteRun(N);
  switch (N.Kind) {
  SMEMLINT_CASE_BINARY: {
    LaneValue A = value(N, 0);
    return Math.binary(N.Kind, Stack.operand(N, 0).Ty, A, value(N, 1));
  }
  case Op::Const:
    return LaneValue::known(N.bits());
  case Op::Set: {
    LaneValue Value = value(N, 0);
    Threads.flow().setRegister(N.registerIndex(), Value);
    return Value;
  }
  case Op::Local:
    return LaneValue::known(Stack.addressOfLocal(N));
  case Op::Global: {
    const LinkedGlobal &G = Stack.global(N);
    return G.isShared() ? Variables.addressOfVariable(G)
                        : LaneValue::known(addressOf(G.Object));
  }
  case Op::Function:
    return LaneValue::known(addressOf(Stack.function(N).Object));
  case Op::Name:
    return name(N);
  case Op::Opaque:
    return opaque(N);
  case Op::Input:
    return Threads.values().fresh(Source::Data);
  case Op::Cast:
    return Math.cast(N.Ty, Stack.operand(N, 0).Ty, value(N, 0));
  case Op::Not:
    return Math.binary(Op::Eq, Type::Bool, value(N, 0), LaneValue::known(0));
  case Op::Math: {
    LaneValue A = value(N, 0);
    unsigned Last = N.NumOperands - 1;
    return Math.math(N.mathFunction(), N.Ty, Stack.operand(N, 0).Ty, A,
                     Stack.operand(N, Last).Ty,
                     Last ? value(N, 1) : LaneValue::known(0));
  }
  case Op::Special:
    return special(N.specialRegister());

  case Op::AsShared: {
    LaneValue Address = value(N, 0);
    Address.ComesFromShared = !Address.Piece;
    return Address;
  }
  case Op::Load:
    return Scalars.load(N, value(N, 0), N.Ty);
  case Op::Store: {
    LaneValue Stored = value(N, 1);
    Scalars.store(N, value(N, 0), Stored, Stack.operand(N, 1).Ty);
    return Stored;
  }
  case Op::Atomic:
    return Scalars.atomic(N);
  case Op::Copy:
  case Op::Fill:
  case Op::AsyncCopy:
    Bulk.copy(N);
    return {};
  case Op::Havoc:
    Bulk.havoc(N);
    return {};
  case Op::WarpMatrix:
    Bulk.warpMatrix(N);
    return {};

  case Op::Loop:
    Loops.run(N);
    return {};
  case Op::Exit:
    exit(N);
    return {};
  case Op::Call:
    return Calls.call(N);
  case Op::Unmodelled:
    return Calls.unmodelled(N, N.unknownEffects());

  case Op::Barrier:
    return barrier(N);
  case Op::NamedBarrier:
    return sync(N, [&](Operands V) {
      Order->namedBarrier(Threads.syncPoint(N), V[0], V[1], N.onlyArrives());
    });
  case Op::Arrival:
    return sync(N, [&](Operands V) {
      Order->barrierObject(Threads.syncPoint(N), N.arrivalKind(), V[0], V[1]);
    });
  case Op::WarpSync:
    return sync(N, [&](Operands V) {
      Order->syncWarps(Threads.syncPoint(N).Lanes, V[0], Ordering::AllAccesses);
    });
  case Op::TileSync:
    return sync(N, [&](Operands V) {
      Order->syncTiles(Threads.syncPoint(N), V[0].commonValue(Threads.lanes()));
    });
  case Op::Handoff:
    return sync(N, [&](Operands) {
      Order->waitUnknown(Threads.syncPoint(N), Assumption::WaitAsBarrier);
    });
  case Op::AsyncCommit:
    Order->commitCopies(Threads.syncPoint(N));
    return {};
  case Op::AsyncWait:
    return sync(N, [&](Operands V) {
      if (N.commitsFirst())
        Order->commitCopies(Threads.syncPoint(N));
      std::optional<int64_t> Left = V[0].commonValue(Threads.lanes());
      if (!Left)
        Block.assume(Assumption::Unmodelled, N,
                     "a wait for an unknown number of copies");
      Order->waitForCopies(Threads.syncPoint(N), Left.value_or(0));
    });

  case Op::Shuffle:
    return Exchanges.shuffle(N);
  case Op::Vote:
    return Exchanges.warpVote(N);
  case Op::GroupReduce:
    return Exchanges.reduce(N);

  case Op::Launch:
  case Op::SetAttribute:
  case Op::Property:
  case Op::StaticBytes:
  case Op::AllowedBytes:
  case Op::Refuses:
  case Op::Allocate:
  case Op::IfFixed:
  case Op::Tensor:
    return Calls.unmodelled(N, ir::NoEffects);
  SMEMLINT_CASE_CONTROL_FLOW:
    break;
  }
  llvm_unreachable("the interpreter runs control flow itself");
}

BlockRun executeBlock(const Program &Linked, const KernelCall &Call, Dim3 Index,
                      Listeners Heard) {
  RunningBlock Block(Call, Index, std::move(Heard));
  Executor(Linked, Block).run();
  return std::move(Block).finish();
}

} // namespace smemlint
