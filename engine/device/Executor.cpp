// A block's values and calls.

#include "engine/device/Executor.h"

namespace smemlint {

using ir::Node;
using ir::Op;
using ir::Type;

/// The block is given up after this much work; about a second.
constexpr uint64_t MaxBlockWork = 600'000'000;
constexpr unsigned MaxDeviceRecursion = 8;
/// Each access looks through all its guards, so more would cost quadratic time.
constexpr unsigned MaxGuardDepth = 500;

BlockRun executeBlock(const Program &Linked, const KernelCall &Call, Dim3 Index,
                      AccessObserver *Observer) {
  BlockRun Run;
  Run.Index = Index;
  Executor Block(Linked, Call, Run);
  Block.Observer = Observer;
  Block.run();
  return Run;
}

Executor::Executor(const Program &Linked, const KernelCall &Call, BlockRun &Run)
    : Interpreter(Linked), Call(Call), Run(Run), NumLanes(Call.Block.count()),
      StepWork(32 + NumLanes / 4), AllLanes(LaneMask::firstLanes(NumLanes)),
      Math(NumLanes), Shared(Call, Run),
      Ranks(Column::make(NumLanes, [](unsigned Lane) { return Lane; })) {}

std::vector<LaneValue> Executor::arguments() {
  std::vector<LaneValue> Arguments;
  for (const ir::Param &Param : Call.Kernel->IR->Params) {
    LaneValue Unknown =
        LaneValue::unknown(symbolOf(++NextSymbol), Source::Data);
    if (Param.AggregateBytes)
      Now.Objects.slot(NextLocal) = new Contents<LaneValue>(Unknown);
    Arguments.push_back(Param.AggregateBytes
                            ? LaneValue::known(addressOf(NextLocal++))
                            : Unknown);
  }
  for (const CallField &Field : Call.Fields) {
    LaneValue Given =
        Field.IsKnown
            ? LaneValue::known(Field.Bits)
            : LaneValue::unknown(symbolOf(Field.Bits, 1), Source::Data);
    int64_t Begin = Field.OffsetBytes;
    if (Call.Kernel->IR->Params[Field.Param].AggregateBytes)
      writeCell(objectAt(Arguments[Field.Param].Base[0]),
                {Begin, Begin + ir::sizeInBytes(Field.Ty), Given, false});
    else
      Arguments[Field.Param] = Given;
  }
  return Arguments;
}

void Executor::run() {
  Now.IsLive = true;
  Now.Where.Lanes = AllLanes;
  call(*Call.Kernel, arguments(), nullptr);
  Shared.finish();
  Run.Work = work();
}

LaneValue Executor::fresh(Source From) {
  uint64_t Symbol = symbolOf(++NextSymbol, 2);
  return LaneValue::unknown(
      Column(Symbol).plus(Ranks, symbolOf(Symbol), NumLanes), From);
}

/// An operand's value, which is unknown if it has none.
LaneValue Executor::value(const Node &N, unsigned I) {
  LaneValue Value = evalOperand(N, I);
  if (!Value)
    Value = fresh(Source::Chosen);
  return Value;
}

SiteId Executor::visit(const Node &N) {
  // Two keys are reserved by the map.
  uint64_t Key = symbolOf(CallKey, uint64_t(&N)) >> 1;
  auto [It, IsNew] = Sites.try_emplace(Key, Run.Sites.size());
  if (IsNew) {
    Site &Added = Run.Sites.emplace_back(Site{{}, &N, Key});
    const Node *At = &N;
    for (const Frame *F = Top; F; At = F->Call, F = F->Caller)
      Added.Where.Steps.push_back({F->Fn->place(*At), F->Fn});
  }
  Run.Sites[It->second].TimesRun += !Copying || Copying->IsFirstPart;
  return It->second;
}

void Executor::noteGap(const Node &N, std::string Reason) {
  Place Where = Run.Sites[visit(N)].Where.place();
  if (llvm::none_of(Run.Gaps, [&](const Gap &G) { return G.Reason == Reason; }))
    Run.Gaps.push_back({Where ? Where : function().place(), std::move(Reason)});
}

LaneValue Executor::evalSpecial(ir::SpecialRegister Which) {
  using ir::SpecialRegister;
  if (Which == SpecialRegister::Lane)
    return LaneValue::known(
        Column::make(NumLanes, [](unsigned L) { return L % WarpThreads; }));
  if (Which == SpecialRegister::ActiveMask)
    return vote(ir::VoteKind::Ballot,
                Now.Where.Guards ? fresh(Source::Chosen) : boolean(true),
                WarpThreads, LaneValue::known(UINT32_MAX));
  if (Which == SpecialRegister::DynamicBytes)
    return Call.DynamicBytes ? LaneValue::known(*Call.DynamicBytes)
                             : LaneValue::unknown(symbolOf(0, 3), Source::Data);
  unsigned Axis = unsigned(Which) % 3;
  auto Along = [&](Dim3 D) { return std::array{D.X, D.Y, D.Z}[Axis]; };
  if (Which <= SpecialRegister::ThreadZ) {
    if (!ThreadIndices[Axis])
      ThreadIndices[Axis] = Column::make(
          NumLanes, [&](unsigned L) { return Along(threadOf(L, Call.Block)); });
    return LaneValue::known(*ThreadIndices[Axis]);
  }
  if (Which > SpecialRegister::BlockZ)
    return LaneValue::known(
        Along(Which <= SpecialRegister::BlockDimZ ? Call.Block : Call.Grid));
  LaneValue Index = LaneValue::known(Along(Run.Index));
  Index.DependsOnBlock = Along(Call.Grid) > 1;
  return Index;
}

LaneValue Executor::evalName(const Node &N) {
  LaneValue Pointer = value(N, 0);
  if (!Now.IsLive || LibraryCall)
    return Pointer;
  if (!Pointer.Piece && Pointer.isKnown() && Pointer.Base.isUniform())
    if (const ShadowObject *In = Shared.find(objectAt(Pointer.Base[0])))
      Pointer.Piece = In->Root;
  if (!Pointer.Piece)
    return Pointer;
  PieceId Passing = 0;
  PieceId &Named = N.Aux ? UnionMembers[{Pointer.Piece, N.Loc,
                                         Pointer.identity(lanes().first())}]
                         : Passing;
  if (!Named)
    Named = Shared.name(Pointer, lanes(), function().text(N.Text),
                        function().place(N));
  Pointer.Piece = Named;
  return Pointer;
}

LaneValue Executor::evalOp(const Node &N) {
  if (ir::isBinary(N.Kind)) {
    LaneValue A = value(N, 0);
    return Math.binary(N.Kind, operand(N, 0).Ty, A, value(N, 1));
  }
  switch (N.Kind) {
  case Op::Const:
    return LaneValue::known(N.Imm);
  case Op::Set: {
    LaneValue Value = value(N, 0);
    if (Now.IsLive)
      Now.Registers[N.Imm] = Value;
    return Value;
  }
  case Op::Local:
    return LaneValue::known(addressOf(Top->FirstLocal + N.Imm));
  case Op::Global: {
    const LinkedGlobal &G = *function().Unit->Globals[N.Imm];
    return G.isShared() ? Shared.addressOfVariable(G)
                        : LaneValue::known(addressOf(G.Object));
  }
  case Op::Function:
    return LaneValue::known(
        addressOf(function().Unit->Functions[N.Imm]->Object));
  case Op::Name:
    return evalName(N);
  case Op::Opaque: {
    LaneValue Result = LaneValue::unknown(symbolOf(N.Imm, 4), Source::Data);
    for (unsigned I = 0; I < N.NumOperands; ++I)
      Result = Math.blended(N.Imm, Result, value(N, I));
    return ir::isFloat(N.Ty) ? Result : Math.hashed(N.Imm, Result);
  }
  case Op::Input:
    return fresh(Source::Data);
  case Op::Cast:
    return Math.cast(N.Ty, operand(N, 0).Ty, value(N, 0));
  case Op::Not:
    return Math.binary(Op::Eq, Type::Bool, value(N, 0), boolean(false));
  case Op::Math: {
    LaneValue A = value(N, 0);
    unsigned Last = N.NumOperands - 1;
    return Math.math(ir::MathFn(N.Imm), N.Ty, operand(N, 0).Ty, A,
                     operand(N, Last).Ty, Last ? value(N, 1) : boolean(false));
  }
  case Op::Special:
    return evalSpecial(ir::SpecialRegister(N.Imm));
  case Op::Load:
    return load(N, value(N, 0), N.Ty);
  case Op::Store: {
    LaneValue Stored = value(N, 1);
    store(N, value(N, 0), Stored, operand(N, 1).Ty);
    return Stored;
  }
  case Op::Copy:
  case Op::Fill:
  case Op::AsyncCopy:
    evalCopy(N);
    return {};
  case Op::Havoc: {
    LaneValue Address = value(N, 0);
    int64_t Bytes = value(N, 1).commonValue(lanes()).value_or(0);
    if (Now.IsLive && N.Aux)
      beginGroupCopy(N, Address, Bytes);
    if (Now.IsLive) {
      observe(N, Address, AccessKind::Write, Bytes, 0);
      forget(Address, Bytes, Source::Data);
    }
    return {};
  }
  case Op::Atomic:
    return evalAtomic(N);
  case Op::WarpMatrix:
    evalWarpMatrix(N);
    return {};
  case Op::Loop:
    evalLoop(N);
    return {};
  case Op::Exit:
    evalExit(N);
    return {};
  case Op::Call:
    return evalCall(N);
  case Op::Barrier:
    return evalBarrier(N);
  case Op::NamedBarrier:
    evalNamedBarrier(N);
    return {};
  case Op::Arrival:
    evalArrival(N);
    return {};
  case Op::WarpSync:
    syncWarps(value(N, 0), false);
    return {};
  case Op::TileSync:
    evalTileSync(N);
    return {};
  case Op::Handoff:
    evalOperands(N);
    handOff();
    return {};
  case Op::Shuffle:
    return evalShuffle(N);
  case Op::Vote: {
    LaneValue Members = value(N, 0), Predicate = value(N, 1);
    syncWarps(Members, true);
    return vote(ir::VoteKind(N.Imm), Predicate, WarpThreads, Members);
  }
  case Op::GroupReduce:
    return evalGroupReduce(N);
  case Op::AsyncCommit:
    CopyGroups.emplace_back();
    return {};
  case Op::AsyncWait:
    if (N.Aux)
      CopyGroups.emplace_back();
    landCopies(value(N, 0).commonValue(lanes()).value_or(0) + 1);
    return {};
  default:
    return evalUnmodelled(N);
  }
}

void Executor::evalExit(const Node &N) {
  // A trap that all-known values lead to ends the kernel, as the author meant.
  if (!N.Aux && lanes()
                    .filter([&](unsigned L) {
                      return !traitsOf(Now.Where.Guards.get(), L);
                    })
                    .any()) {
    Run.IsRuledOut = IsStopped = true;
    noteGap(N, "an assertion or trap rejects the launch");
  }
  Departures += N.Aux;
  Now.IsLive = false;
}

LaneValue Executor::evalUnmodelled(const Node &N) {
  uint16_t Effects = N.Kind == Op::Unmodelled ? N.Aux : 0;
  llvm::SmallVector<LaneValue, 4> Operands = evalOperands(N);
  if (!Now.IsLive)
    return {};
  LaneValue Result = fresh(Source::Lost);
  bool Matters = Effects & (ir::MayStoreAnywhere | ir::MayBeBarrier);
  for (auto [I, Operand] : llvm::enumerate(Operands)) {
    if (Operand.Piece && N.Ty == Type::Ptr) {
      Result.Piece = Operand.Piece;
      Result.MayStray = true;
    }
    if ((Effects & ir::MayStore) &&
        (Operand.Piece || operand(N, I).Ty == Type::Ptr))
      Matters |= forget(Operand, 0, Source::Lost);
  }
  if (Effects & ir::MayStoreAnywhere)
    Shared.clobberAll();
  if (Effects & ir::MayBeBarrier)
    handOff();
  if (Effects & ir::MayDivert) {
    Now.Where.Guards = makeGuard(Now.Where.Guards, ++NextGuard, lanes(),
                                 fresh(Source::Lost), true, {});
    ++Departures;
    Matters = true;
  }
  if (Matters)
    noteGap(N, function().text(N.Text).str());
  return Result;
}

LaneValue Executor::skipCall(const Node &N, const LinkedFunction *Callee,
                             llvm::ArrayRef<LaneValue> Arguments) {
  bool IsLibrary = Callee && Callee->IR->InLibrary && !Callee->IR->HasBody;
  bool IsGivenShared = false;
  for (auto [I, Argument] : llvm::enumerate(Arguments))
    if (operand(N, I + 1).Ty == Type::Ptr &&
        (!Callee || I >= Callee->IR->Params.size() ||
         Callee->IR->Params[I].MayWrite))
      IsGivenShared |= forget(Argument, 0, Source::Lost);
  // A library's bodiless function is a builtin; barriers are known by name.
  bool MaySync =
      Callee && Callee->IR->HasBody ? Callee->ReachesBarrier : !IsLibrary;
  if (MaySync || IsGivenShared) {
    handOff();
    std::string Name =
        Callee ? "'" + Callee->name().str() + "'" : "a function pointer";
    noteGap(N, Callee && Callee->IR->HasBody
                   ? "calls of " + Name + " nest too deeply"
                   : "the body of " + Name + " is not in sight");
  }
  if (Callee && Callee->IR->HasBody ? Callee->ReachesShared : !IsLibrary)
    Shared.clobberAll();
  return fresh(IsLibrary ? Source::Chosen : Source::Lost);
}

LaneValue Executor::evalCall(const Node &N) {
  llvm::SmallVector<LaneValue, 4> Values = evalOperands(N);
  if (!Now.IsLive || stopsAt(N))
    return {};
  Executed.insert(&N);
  llvm::ArrayRef<LaneValue> Arguments = llvm::ArrayRef(Values).drop_front();
  const LinkedFunction *Callee =
      Linked.function(objectAt(Values[0].commonValue(lanes()).value_or(0)));
  if (!Callee || !Callee->IR->HasBody || Top->Depth >= MaxCallDepth ||
      activations(*Callee) >= MaxDeviceRecursion)
    return skipCall(N, Callee, Arguments);

  uint64_t OuterKey = std::exchange(CallKey, symbolOf(CallKey, uint64_t(&N)));
  uint32_t OuterCall = LibraryCall;
  if (!Callee->IR->InLibrary)
    LibraryCall = 0;
  else if (!LibraryCall)
    LibraryCall = ++LibraryCalls;
  LaneValue Result = call(*Callee, Arguments, &N);
  CallKey = OuterKey;
  LibraryCall = OuterCall;
  return Result;
}

bool Executor::stopsAt(const Node &N) {
  bool IsTooDeep = Now.Where.Guards && Now.Where.Guards->Depth > MaxGuardDepth;
  if (!IsStopped && (IsTooDeep || work() > MaxBlockWork ||
                     Shared.Log.now() > Stamp::MaxAccesses / 2)) {
    IsStopped = true;
    noteGap(N, IsTooDeep ? "a thread depends on too many tests of data"
                         : "the block takes too many steps");
  }
  Now.IsLive &= !IsStopped;
  return IsStopped;
}

} // namespace smemlint
