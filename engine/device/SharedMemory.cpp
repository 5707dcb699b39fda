// Shared objects and their pieces, and the stores to their shadow cells.

#include "engine/device/SharedMemory.h"
#include "engine/ir/Fold.h"
#include "llvm/Support/MathExtras.h"

namespace smemlint {

/// Where a block's own shared memory starts, after what the system reserves.
constexpr int64_t FirstSharedByte = 1024;
/// A pointer that is moved along in a loop stops making new pieces here.
constexpr unsigned MaxPieceDepth = 12;
/// A shadowed access costs about this many plain operations.
constexpr unsigned WorkPerAccess = 8;

SharedMemory::SharedMemory(const KernelCall &Call, BlockRun &Run)
    : Races(Log, Run), Run(Run), NumLanes(Call.Block.count()), Math(NumLanes),
      Overlaps(Log, Run) {
  const SharedLayout &Layout = Call.Kernel->sharedLayout();
  for (auto [Variable, OffsetBytes] : Layout.Slots)
    addObject(Variable->Object).StartBytes += OffsetBytes;
  ShadowObject &Dynamic = addObject(DynamicSharedObject);
  Dynamic.IsDynamic = true;
  Dynamic.AlignBytes = Layout.DynamicAlignBytes;
  Dynamic.StartBytes += llvm::alignTo(Layout.StaticBytes, Dynamic.AlignBytes);
  if (Call.DynamicBytes)
    Dynamic.SizeBytes = std::min<uint64_t>(*Call.DynamicBytes, INT32_MAX);
}

ShadowObject &SharedMemory::addObject(ObjectId Object) {
  ShadowObject &Added = Objects.emplace_back();
  Added.Object = Object;
  Added.StartBytes = FirstSharedByte;
  ByObject[Object] = &Added;
  return Added;
}

LaneValue SharedMemory::addressOfVariable(const LinkedGlobal &Variable) {
  PieceId &Root = Roots[&Variable];
  if (!Root) {
    bool IsDynamic = Variable.IR->Where == ir::Space::DynamicShared;
    ShadowObject *In = find(IsDynamic ? DynamicSharedObject : Variable.Object);
    if (!In)
      In = &addObject(Variable.Object);
    Root = Run.Pieces.size();
    Run.Pieces.push_back({0, &Variable, Variable.name(), Variable.place(), 0,
                          true, In->StartBytes});
    PieceObjects.push_back(In);
    In->Root = In->Root ? In->Root : Root;
    if (!IsDynamic) {
      In->AlignBytes = Variable.IR->AlignBytes;
      if (Variable.IR->SizeBytes)
        In->SizeBytes = Variable.IR->SizeBytes;
    }
  }
  const ShadowObject &In = objectOf(Root);
  LaneValue Address = LaneValue::known(addressOf(In.Object) + In.StartBytes);
  Address.Piece = Root;
  return Address;
}

PieceId SharedMemory::name(const LaneValue &Pointer, const LaneMask &Lanes,
                           llvm::StringRef Name, Place Where) {
  PieceId Parent = Pointer.Piece;
  unsigned Depth = 0;
  for (PieceId P = Parent; P; P = Run.Pieces[P].Parent)
    ++Depth;
  // `p += n` moves a piece along; it does not carve a new one from it.
  if (Run.Pieces[Parent].Parent && Run.Pieces[Parent].Name == Name)
    Parent = Run.Pieces[Parent].Parent;
  else if (Depth >= MaxPieceDepth)
    Parent = objectOf(Parent).Root;
  ShadowObject &In = objectOf(Parent);
  Run.Pieces.push_back({Parent, Run.Pieces[Parent].Variable, Name, Where,
                        In.offsetOf(Pointer.Base[Lanes.first()]),
                        Pointer.isKnown() && Pointer.Base.isUniform(),
                        In.StartBytes});
  PieceObjects.push_back(&In);
  return Run.Pieces.size() - 1;
}

/// What a later granule holds of a value that starts \p Bytes before it.
static void holdPart(ShadowCell &Cell, int64_t Base, uint64_t Symbol,
                     unsigned Bytes) {
  Cell.Base = Symbol ? 0 : Base >> 8 * std::min(Bytes, 7U);
  Cell.Symbol = Symbol ? symbolOf(Symbol + Base, Bytes) : 0;
  Cell.ValueBytes = 0;
}

void SharedMemory::prepareCells(ShadowObject &In, int64_t EndBytes,
                                uint64_t LowBits) {
  while (LowBits & ((1U << In.GranuleShift) - 1)) {
    --In.GranuleShift;
    std::vector<ShadowCell> Halves(2 * In.Cells.size());
    for (size_t I = 0; I < Halves.size(); I += 2) {
      const ShadowCell &Whole = Halves[I] = Halves[I + 1] = In.Cells[I / 2];
      holdPart(Halves[I + 1], Whole.Base, Whole.Symbol, 1U << In.GranuleShift);
    }
    In.Cells = std::move(Halves);
  }
  size_t Needed = EndBytes >> In.GranuleShift;
  if (Needed > In.Cells.size())
    In.Cells.resize(Needed);
}

void SharedMemory::write(ShadowObject &In, uint32_t Id, const LaneMask &Lanes,
                         bool IsAsync) {
  const SharedAccess &A = Log[Id];
  const Column::View Addresses = A.Address.Base.view();
  const Column::View Bases = A.Stored.Base.view(),
                     Symbols = A.Stored.Symbol.view();
  const unsigned Shift = In.GranuleShift, Count = A.SizeBytes >> Shift;
  const LaneMask Unwritten = A.Stored.unwritten();
  Lanes.forEach([&](unsigned Lane) {
    int64_t Offset = In.offsetOf(Addresses[Lane]), Base = Bases[Lane];
    uint64_t Symbol = Symbols[Lane];
    ShadowCell *First = &In.Cells[Offset >> Shift];
    Stamp Now(Id, Lane);
    // Storing the constant that is already there, or adding zero, changes
    // nothing for anyone.
    if ((!Symbol || A.IsUpdate) && First->Symbol == Symbol &&
        First->Base == Base && First->ValueBytes == A.SizeBytes && !IsAsync &&
        First->Write.access() > In.ValuesLostAt &&
        Log.timeOf(First->Write) < Races.Order.epochStart() &&
        Log[First->Write.access()].Through == A.Through &&
        !Log[First->Write.access()].GuardSerial) {
      Run.Sites[A.At].StoredSameValue = true;
      return;
    }
    bool IsRepeat = Races.repeatsStore(A, Lane, *First);
    for (unsigned I = 0; I < Count; ++I) {
      ShadowCell &Cell = First[I];
      Races.check(Now, Cell.Write, In, Offset);
      if (!IsRepeat)
        Races.check(Now, Cell.Reads, In, Offset);
      Races.check(Now, Cell.Atomics, In, Offset);
      if (Cell.Write && Log[Cell.Write.access()].Through != A.Through) {
        Cell.Displaced = Cell.Write;
        Cell.WasUnread = Cell.Reads.Last.access() < Cell.Write.access();
      }
      Cell.Write = Now;
      Cell.From = A.Stored.From;
      Cell.UnwrittenRead =
          Unwritten.has(Lane) ? A.Stored.Facts->UnwrittenRead : 0;
      if (I)
        holdPart(Cell, Base, Symbol, I << Shift);
    }
    First->Base = Base;
    First->Symbol = Symbol;
    First->ValueBytes = A.SizeBytes;
  });
}

void SharedMemory::update(ShadowObject &In, uint32_t Id,
                          const LaneMask &Lanes) {
  const SharedAccess &A = Log[Id];
  Lanes.forEach([&](unsigned Lane) {
    int64_t Offset = In.offsetOf(A.Address.Base[Lane]);
    ShadowCell *First = &In.Cells[Offset >> In.GranuleShift];
    Stamp Now(Id, Lane);
    for (unsigned I = 0; I < A.SizeBytes >> In.GranuleShift; ++I) {
      ShadowCell &Cell = First[I];
      Races.check(Now, Cell.Write, In, Offset);
      Races.check(Now, Cell.Reads, In, Offset);
      Cell.Atomics.note(Now);
      Cell.Base = 0;
      Cell.Symbol = symbolOf(Id, Offset + I);
      Cell.From = Source::Chosen;
    }
  });
}

LaneValue SharedMemory::performBlind(ShadowObject &In, uint32_t Id,
                                     const LaneMask &Lanes) {
  const SharedAccess &A = Log[Id];
  checkBlindBounds(In, Id, Lanes);
  Races.noteBlind(Id, Lanes, In);
  if (A.Kind != AccessKind::Read) {
    clobber(In, !A.IsUpdate);
    In.BlindStore = Id;
    if (A.Address.MayStray)
      clobberAll();
    return {};
  }
  LaneValue Result =
      Math.hashed(addressOf(In.Object) + In.LastChange, A.Address);
  // A table of known values cannot give any value at all.
  if (!In.Cells.empty() && In.Cells[0].Write.access() > In.ValuesLostAt &&
      !In.Cells[0].Symbol)
    Result.From = std::max(Result.From, Source::Chosen);
  if (!In.LastInitialisation && !In.MayBeWritten && !AllMayBeWritten &&
      !A.Address.MayStray && !A.LibraryCall) {
    Touch Read = Log.touch(Stamp(Id, Lanes.first()),
                           In.offsetOf(A.Address.Base[Lanes.first()]));
    Read.IsIndexUnknown = true;
    Result.markUnwritten(Lanes, noteUnwritten(Read, A.Guards.get()));
  }
  return Result;
}

/// Whether the threads of \p Access are back where they all stored one value.
static bool findsOwnValue(const SharedAccess &Access,
                          const SharedAccess &Store) {
  return Store.Stored && Store.Stored.isUniform() &&
         Store.Address.isUniform() &&
         Store.Address.Base == Access.Address.Base &&
         Store.Address.Symbol == Access.Address.Symbol &&
         Access.Kind != AccessKind::Atomic &&
         Access.SizeBytes == Store.SizeBytes &&
         !(Access.Lanes - Store.Lanes).any() &&
         includesGuard(Access.Guards.get(), Store.GuardSerial);
}

LaneValue SharedMemory::perform(ShadowObject &In, SharedAccess Access,
                                bool IsAsync) {
  unsigned Count = Access.Lanes.count();
  Run.Activity += Count;
  Run.Sites[Access.At].MostLanes =
      std::max(Run.Sites[Access.At].MostLanes, Count);
  Run.Work += WorkPerAccess * Count;
  Run.DependsOnBlock |= Access.Address.DependsOnBlock;
  if (const SharedAccess &Last = Log[In.BlindStore];
      findsOwnValue(Access, Last) &&
      (Access.Kind == AccessKind::Read ||
       (Access.Stored.isUniform() &&
        Access.Stored.identity(0) == Last.Stored.identity(0))))
    return Last.Stored;
  uint32_t Id = Log.add(std::move(Access));
  const SharedAccess &A = Log[Id];
  LaneMask Placed = checkPlacement(In, Id), Blind;
  if (!A.Address.isKnown())
    Blind =
        A.Lanes.filter([&](unsigned L) { return A.Address.Symbol[L] != 0; });

  LaneValue Result;
  if (A.Kind == AccessKind::Read) {
    Result = Placed.any() ? read(In, Id, Placed) : LaneValue();
  } else {
    In.LastChange = Id;
    In.HasAsyncWrites |= IsAsync;
    In.BlindStore = 0;
    if (!A.IsUpdate && (A.Lanes - A.Stored.unwritten()).any())
      In.LastInitialisation = Id;
    DistrustsUnwritten |= (A.Lanes & Races.OutOfStep).any();
    if (A.Kind == AccessKind::Write)
      write(In, Id, Placed, IsAsync);
    else
      update(In, Id, Placed);
    In.MayBeWritten |= A.Kind == AccessKind::Atomic && !A.IsUpdate;
  }
  if (Placed != A.Lanes) {
    LaneValue Rest = Blind.any() ? performBlind(In, Id, Blind) : LaneValue();
    if (!Rest)
      Rest = Math.hashed(Id, A.Address);
    Result = Result ? Math.select(Placed, Result, Rest) : Rest;
  }
  if (IsAsync)
    Log.markInFlight(Id);
  Result.LatestRead = Id;
  return Result;
}

void SharedMemory::clobber(ShadowObject &In, bool MayInitialise) {
  In.LastChange = In.ValuesLostAt = Log.add({});
  In.MayBeWritten |= MayInitialise;
  In.BlindStore = 0;
}

void SharedMemory::clobberAll() {
  AllMayBeWritten = true;
  for (ShadowObject &In : Objects)
    clobber(In);
}

void SharedMemory::clobberChangedSince(uint32_t Time) {
  for (ShadowObject &In : Objects)
    if (In.LastChange >= Time)
      clobber(In, In.LastInitialisation >= Time);
}

void SharedMemory::endEpoch() {
  Races.endEpoch();
  Log.trim();
}

void SharedMemory::finish() {
  endEpoch();
  Overlaps.finish();
  if (DistrustsUnwritten)
    Run.UnwrittenReads.clear();
}

} // namespace smemlint
