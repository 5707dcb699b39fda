// A block's loads and stores: to shared memory, to each thread's own objects,
// and to buffers, whose contents are unknown.

#include "engine/device/Executor.h"

namespace smemlint {

using ir::Node;
using ir::Op;
using ir::Type;

/// Threads may index their own array at this many different places.
constexpr unsigned MaxDistinctOffsets = 32;

/// Whether the object's contents are tracked for each thread.
bool Executor::isPrivate(ObjectId Id) const {
  const LinkedGlobal *G = Linked.global(Id);
  return isLocalObject(Id) || (G && G->IR->HasInitial && G->IR->IsConstant);
}

Executor::Object Executor::firstContents(ObjectId Id) {
  if (isLocalObject(Id))
    return new Contents<LaneValue>(unknownOrigin());
  Object &Table = Constants[Id];
  if (Table)
    return Table;
  Table = new Contents<LaneValue>(LaneValue::known(0));
  const LinkedGlobal &G = *Linked.global(Id);
  for (const ir::InitialValue &Scalar : G.IR->Initial) {
    int64_t Bits = Scalar.Imm, Begin = Scalar.OffsetBytes;
    if (Scalar.Kind != Op::Const)
      Bits = addressOf(Scalar.Kind == Op::Function
                           ? G.Unit->Functions[Bits]->Object
                           : G.Unit->Globals[Bits]->Object);
    Table->write(*this, {Begin, Begin + ir::sizeInBytes(Scalar.Ty),
                         LaneValue::known(Bits), false});
  }
  return Table;
}

LaneValue Executor::advance(const LaneValue &Origin, int64_t Bytes) {
  if (Origin.isKnown() && Origin.Base.isZero())
    return Origin;
  LaneValue Moved = Origin;
  Moved.Base = Origin.Base.plus(Bytes, 1, NumLanes);
  return Moved;
}

LaneValue Executor::readOrigin(const LaneValue &Origin, Type Ty) {
  if (Origin.isKnown() && Origin.Base.isZero())
    return Origin;
  uint64_t Salt = 0x300 + ir::sizeInBytes(Ty);
  LaneValue Read =
      ir::isFloat(Ty) ? Math.blended(Salt, Origin) : Math.hashed(Salt, Origin);
  Read.From = Origin.From;
  if (Ty == Type::U8 || Ty == Type::Bool)
    Read.editFacts().Range = UnknownRange{0, Ty == Type::U8 ? UINT8_MAX : 1};
  return Read;
}

LaneValue Executor::extract(const LaneValue &Whole, unsigned FirstByte,
                            unsigned Bytes) {
  if (!Whole.isKnown())
    return Math.hashed(0x400 + 8 * FirstByte + Bytes, Whole);
  LaneValue Shifted =
      Math.binary(Op::Shr, Type::U64, Whole, LaneValue::known(8 * FirstByte));
  return Math.binary(Op::BitAnd, Type::U64, Shifted,
                     LaneValue::known(~0ULL >> (64 - 8 * Bytes)));
}

LaneValue Executor::concatenate(const LaneValue &Low, unsigned LowBytes,
                                const LaneValue &High) {
  if (!Low.isKnown() || !High.isKnown())
    return Math.hashed(0x500, Low, High);
  return Math.binary(
      Op::BitOr, Type::U64, Low,
      Math.binary(Op::Shl, Type::U64, High, LaneValue::known(8 * LowBytes)));
}

void Executor::forEachObject(const LaneValue &Address, PartVisitor Visit) {
  if (Address.Piece)
    return Visit(Shared.objectOf(Address.Piece).Object, lanes());
  std::optional<std::pair<int64_t, int64_t>> Span = Address.Base.bounds();
  if (Span && objectAt(Span->first) == objectAt(Span->second))
    return Visit(objectAt(Span->first), lanes());
  for (LaneMask Left = lanes(); Left.any();) {
    ObjectId Id = objectAt(Address.Base[Left.first()]);
    bool IsTracked = Shared.find(Id) || isPrivate(Id);
    LaneMask Part = Left.filter([&](unsigned Lane) {
      ObjectId Own = objectAt(Address.Base[Lane]);
      return Own == Id || (!IsTracked && !Shared.find(Own) && !isPrivate(Own));
    });
    Visit(Id, Part);
    Left = Left - Part;
  }
}

/// Returns false, having visited nothing, if the offsets are unknown or many.
bool Executor::forEachOffset(
    const LaneValue &Address, const LaneMask &Lanes,
    llvm::function_ref<void(int64_t, const LaneMask &)> Visit) {
  if (Address.isKnown() && Address.Base.isUniform()) {
    Visit(offsetAt(Address.Base[0]), Lanes);
    return true;
  }
  if (Lanes.filter([&](unsigned L) { return Address.Symbol[L] != 0; }).any())
    return false;
  Column::View Bases = Address.Base.view();
  llvm::SmallVector<LaneMask, 4> Parts;
  for (LaneMask Left = Lanes; Left.any(); Left = Left - Parts.back()) {
    if (Parts.size() == MaxDistinctOffsets)
      return false;
    int64_t First = Bases[Left.first()];
    Parts.push_back(Left.filter([&](unsigned L) { return Bases[L] == First; }));
    Steps += 4;
  }
  for (const LaneMask &Part : Parts)
    Visit(offsetAt(Bases[Part.first()]), Part);
  return true;
}

/// The constant that an index in \p Address is multiplied by.
static void collectStrides(const ir::Function &F, const Node &Address,
                           std::set<uint32_t> &Strides) {
  if (Address.Kind == Op::Add)
    for (unsigned I = 0; I < 2; ++I)
      collectStrides(F, F.operand(Address, I), Strides);
  else if (Address.Kind == Op::Mul && F.operand(Address, 1).Kind == Op::Const)
    Strides.insert(F.operand(Address, 1).Imm);
}

SharedAccess Executor::describe(const Node &N, ObjectId In,
                                const LaneValue &Address, const LaneMask &Lanes,
                                AccessKind Kind, uint32_t SizeBytes) {
  SharedAccess Access = {visit(N),
                         Address.Piece ? Address.Piece : Shared.find(In)->Root,
                         Kind, SizeBytes, SizeBytes};
  if (Copying) {
    Access.WholeBytes = Copying->WholeBytes;
    Access.AlignBytes = Copying->IsFirstPart ? Copying->AlignBytes : 1;
  } else if (N.Kind == Op::Load || N.Kind == Op::Store) {
    Access.IsUpdate = N.Kind == Op::Store && (N.Aux & ir::Update);
    if (N.Aux & (ir::Unaligned | ir::BitField))
      Access.AlignBytes = 1;
  }
  Access.LibraryCall = LibraryCall;
  Access.Lanes = Lanes;
  Access.Guards = Now.Where.Guards;
  Access.GuardSerial = Access.Guards ? Access.Guards->Serial : 0;
  Access.Address = Address;
  if (In == DynamicSharedObject && Run.Sites[Access.At].TimesRun == 1)
    collectStrides(*function().IR, operand(N, 0), Run.Dynamic.StrideBytes);
  if (!Address.isKnown() && Address.From == Source::Lost)
    noteGap(N, "an index comes from code that is not modelled");
  return Access;
}

void Executor::observe(const Node &N, const LaneValue &Address, AccessKind Kind,
                       uint64_t SizeBytes, uint32_t AlignBytes) {
  if (!Observer || Copying)
    return;
  forEachObject(Address, [&](ObjectId Id, const LaneMask &Lanes) {
    if (isPrivate(Id))
      return;
    const ShadowObject *In = Shared.find(Id);
    PieceId Through = In && !Address.Piece ? In->Root : Address.Piece;
    Observer->observe(Run, {visit(N), Kind, Address, Lanes,
                            Now.Where.Guards.get(), SizeBytes, AlignBytes, Id,
                            Through, In ? In->StartBytes : 0});
  });
}

/// Stands for what a buffer holds at \p Address until it is next written.
LaneValue Executor::originOf(ObjectId Id, const LaneValue &Address) {
  LaneValue Origin = Address;
  Origin.Symbol =
      Address.Symbol.plus(symbolOf(BufferVersions.lookup(Id), 6), 1, NumLanes);
  Origin.DependsOnBlock = false;
  // Data may be anything only at an address that is the thread's own choice.
  bool IsPlain = Address.isKnown() ||
                 (Address.Symbol.isUniform() && Address.From <= Source::Data);
  Origin.From = IsPlain
                    ? Source::Loaded
                    : std::clamp(Address.From, Source::Data, Source::Chosen);
  if (Origin.range())
    Origin.editFacts().Range.reset();
  return Origin;
}

LaneValue Executor::loadPrivate(const Node &N, ObjectId Id,
                                const LaneValue &Address, const LaneMask &Lanes,
                                Type Ty) {
  Object Held = contents(Id);
  LaneValue Result;
  bool IsTracked =
      forEachOffset(Address, Lanes, [&](int64_t Offset, const LaneMask &Part) {
        bool IsBlank = N.Kind == Op::Load && (N.Aux & ir::BitField) &&
                       Held->isUnwritten(Offset, Offset + ir::sizeInBytes(Ty));
        LaneValue Read =
            IsBlank ? LaneValue::known(0) : Held->read(*this, Offset, Ty);
        Result = Result ? Math.select(Part, Read, Result) : std::move(Read);
      });
  if (IsTracked)
    return Result;
  if (isLocalObject(Id)) {
    Result = fresh(Source::Chosen);
    Result.inherit(Address);
    return Result;
  }
  // A constant table is the same in every thread, so each can look up its own.
  Result = Math.make(
      Address.isUniform(), [&](unsigned Lane) -> LaneArithmetic::Lane {
        if (Address.Symbol[Lane])
          return {0, symbolOf(Address.identity(Lane))};
        return {Held->read(*this, offsetAt(Address.Base[Lane]), Ty).Base[0]};
      });
  Result.From = Source::Chosen;
  return Result;
}

LaneValue Executor::load(const Node &N, const LaneValue &Address, Type Ty) {
  LaneValue Result;
  if (!Now.IsLive)
    return Result;
  observe(N, Address, AccessKind::Read, ir::sizeInBytes(Ty),
          ir::sizeInBytes(Ty));
  forEachObject(Address, [&](ObjectId Id, const LaneMask &Lanes) {
    LaneValue Read;
    if (ShadowObject *In = Shared.find(Id))
      Read = retype(
          Shared.perform(*In, describe(N, Id, Address, Lanes, AccessKind::Read,
                                       ir::sizeInBytes(Ty))),
          Ty);
    else if (isPrivate(Id))
      Read = loadPrivate(N, Id, Address, Lanes, Ty);
    else
      Read = readOrigin(originOf(Id, Address), Ty);
    Result = Result ? Math.select(Lanes, Read, Result) : std::move(Read);
  });
  return Result;
}

void Executor::storePrivate(const Node &N, ObjectId Id,
                            const LaneValue &Address, const LaneMask &Lanes,
                            const LaneValue &Stored, Type Ty) {
  if (!isLocalObject(Id))
    return;
  bool IsTracked =
      forEachOffset(Address, Lanes, [&](int64_t Offset, const LaneMask &Part) {
        if (!Copying || Copying->IsFirstPart)
          noteSweep(N, addressOf(Id) + Offset);
        writeCell(Id, {Offset, Offset + ir::sizeInBytes(Ty),
                       Part == lanes()
                           ? Stored
                           : Math.select(Part, Stored,
                                         contents(Id)->read(*this, Offset, Ty)),
                       false});
      });
  if (!IsTracked)
    Now.Objects.slot(Id) = new Contents<LaneValue>(unknownOrigin());
}

/// \p Values go out to a buffer, so any unwritten memory behind them is used.
void Executor::noteEscape(const Node &N, const LaneMask &Lanes,
                          llvm::ArrayRef<LaneValue> Values) {
  const Guard *Guards = Now.Where.Guards.get();
  for (const LaneValue &Value : Values)
    if (Value.hasUnwritten())
      Shared.noteUse(Value, Lanes, Guards, visit(N));
  for (const Guard *G = Guards; G; G = G->Parent.get())
    if (G->Condition.hasUnwritten())
      Shared.noteUse(G->Condition, Lanes & G->Lanes, Guards, visit(N));
}

void Executor::store(const Node &N, const LaneValue &Address,
                     const LaneValue &Stored, Type Ty) {
  if (!Now.IsLive)
    return;
  Executed.insert(&N);
  observe(N, Address, AccessKind::Write, ir::sizeInBytes(Ty),
          ir::sizeInBytes(Ty));
  forEachObject(Address, [&](ObjectId Id, const LaneMask &Lanes) {
    if (ShadowObject *In = Shared.find(Id)) {
      SharedAccess Access = describe(N, Id, Address, Lanes, AccessKind::Write,
                                     ir::sizeInBytes(Ty));
      Access.Stored = Stored;
      Access.StoresData = !Stored.isKnown() || !Stored.isUniform();
      bool IsAsync = Copying && Copying->IsAsync;
      if (IsAsync)
        CopyGroups.back().push_back(Shared.Log.now());
      Shared.perform(*In, std::move(Access), IsAsync);
    } else if (isPrivate(Id)) {
      storePrivate(N, Id, Address, Lanes, Stored, Ty);
    } else {
      ++BufferVersions[Id];
      // The parts of a struct include its padding, which nobody writes.
      if (!Copying || Copying->IsFirstPart)
        noteEscape(N, Lanes, {Stored, Address});
      // A pointer that was not followed may have been into shared memory.
      if (!Id && !Address.isKnown() && Address.From == Source::Lost)
        Shared.clobberAll();
    }
  });
}

LaneValue Executor::evalAtomic(const Node &N) {
  llvm::SmallVector<LaneValue, 4> Operands = evalOperands(N);
  if (!Now.IsLive)
    return {};
  auto Kind = ir::AtomicKind(N.Aux);
  observe(N, Operands[0], AccessKind::Atomic, ir::sizeInBytes(N.Ty),
          ir::sizeInBytes(N.Ty));

  forEachObject(Operands[0], [&](ObjectId Id, const LaneMask &Lanes) {
    if (ShadowObject *In = Shared.find(Id)) {
      SharedAccess Access =
          describe(N, Id, Operands[0], Lanes, AccessKind::Atomic,
                   std::max(ir::sizeInBytes(N.Ty), 1U));
      Access.IsUpdate =
          Kind != ir::AtomicKind::Exchange && Kind != ir::AtomicKind::Store;
      Access.IsCompareSwap = Kind == ir::AtomicKind::CompareSwap;
      if (Kind != ir::AtomicKind::Update)
        Shared.Races.noteLock();
      Shared.perform(*In, std::move(Access));
    } else if (isLocalObject(Id)) {
      Now.Objects.slot(Id) = new Contents<LaneValue>(unknownOrigin());
    } else {
      ++BufferVersions[Id];
      noteEscape(N, Lanes, Operands);
    }
  });
  return fresh(Source::Chosen);
}

bool Executor::forget(const LaneValue &Address, int64_t Bytes, Source From) {
  bool MayBeShared = false;
  forEachObject(Address, [&](ObjectId Id, const LaneMask &Lanes) {
    if (ShadowObject *In = Shared.find(Id)) {
      Shared.clobber(*In);
      MayBeShared = true;
    } else if (!isLocalObject(Id)) {
      ++BufferVersions[Id];
    } else if (std::optional<int64_t> At = Address.commonValue(Lanes);
               At && Bytes > 0) {
      writeCell(Id, {offsetAt(*At), offsetAt(*At) + Bytes, fresh(From), true});
    } else {
      // The object may hold pointers to shared memory, as a collective does.
      Object Held = contents(Id);
      for (const Cell &C : Held->cells()) {
        if (C.Held.Piece && From == Source::Lost) {
          Shared.clobber(Shared.objectOf(C.Held.Piece));
          MayBeShared = true;
        }
      }
      Now.Objects.slot(Id) = new Contents<LaneValue>(fresh(From));
    }
  });
  return MayBeShared;
}

} // namespace smemlint
