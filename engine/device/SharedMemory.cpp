#include "engine/device/SharedMemory.h"
#include "engine/device/Placement.h"

namespace smemlint {

/// What a later granule holds of a value that starts \p Bytes before it.
static void holdPart(ShadowCell &Cell, int64_t Base, uint64_t Symbol,
                     unsigned Bytes) {
  Cell.Base = Symbol ? 0 : Base >> 8 * std::min(Bytes, 7U);
  Cell.Symbol = Symbol ? symbolOf(Symbol + Base, Bytes) : 0;
  Cell.ValueBytes = 0;
}

/// Makes cells for the bytes up to \p EndBytes, small enough that none is split
/// at an offset that has some of \p LowBits.
static void prepareCells(ShadowObject &In, int64_t EndBytes, uint64_t LowBits) {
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
        Log.timeOf(First->Write) < Order.horizon() &&
        Log[First->Write.access()].Through == A.Through &&
        !Log[First->Write.access()].GuardSerial) {
      Block.noteSameValue(A.At);
      return;
    }
    bool IsRepeat = Log.repeatsStore(A, Lane, *First, Order.horizon());
    for (unsigned I = 0; I < Count; ++I) {
      ShadowCell &Cell = First[I];
      Conflicts.check(Now, Cell.Write);
      if (!IsRepeat)
        Conflicts.check(Now, Cell.Reads);
      Conflicts.check(Now, Cell.Atomics);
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
      Conflicts.check(Now, Cell.Write);
      Conflicts.check(Now, Cell.Reads);
      Cell.Atomics.note(Now);
      Cell.Base = 0;
      Cell.Symbol = symbolOf(Id, Offset + I);
      Cell.From = Source::Chosen;
    }
  });
}

LaneValue SharedMemory::performAtDataIndex(ShadowObject &In, uint32_t Id,
                                           const LaneMask &Lanes) {
  const SharedAccess &A = Log[Id];
  announceDataIndexed(Block, Order, In, Id, Lanes);
  if (A.Kind != AccessKind::Read) {
    Objects.havoc(In, !A.IsUpdate);
    In.DataIndexedStore = Id;
    if (A.Address.MayStray)
      Objects.havocAll();
    return {};
  }
  LaneValue Result =
      Math.hashed(addressOf(In.Object) + In.LastChange, A.Address);
  // A table of known values cannot give any value at all.
  if (!In.Cells.empty() && In.Cells[0].Write.access() > In.ValuesLostAt &&
      !In.Cells[0].Symbol)
    Result.From = std::max(Result.From, Source::Chosen);
  if (!In.LastInitialisation && !Objects.mayBeWritten(In) &&
      !A.Address.MayStray && !A.LibraryCall) {
    Touch Read = Log.touch(Stamp(Id, Lanes.first()),
                           In.offsetOf(A.Address.Base[Lanes.first()]));
    Read.IsIndexUnknown = true;
    Result.markUnwritten(Lanes, Reader.noteUnwritten(Read, A.Guards.get()));
  }
  return Result;
}

/// Whether the threads of \p Access are back where they all stored one value,
/// which they find there whoever wrote last:
///   seen[key] = 1;
///   if (seen[key]) ...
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
  Block.countAccess(Access);
  if (const SharedAccess &Last = Log[In.DataIndexedStore];
      findsOwnValue(Access, Last) &&
      (Access.Kind == AccessKind::Read ||
       (Access.Stored.isUniform() &&
        Access.Stored.identity(0) == Last.Stored.identity(0))))
    return Last.Stored;
  uint32_t Id = Log.add(std::move(Access));
  const SharedAccess &A = Log[Id];
  Placement Known = place(Block, In, Id);
  const LaneMask &Placed = Known.Lanes;
  if (Placed.any())
    prepareCells(In, Known.EndBytes, Known.LowBits);
  LaneMask Unknown;
  if (!A.Address.isKnown())
    Unknown =
        A.Lanes.filter([&](unsigned L) { return A.Address.Symbol[L] != 0; });

  LaneValue Result;
  if (A.Kind == AccessKind::Read) {
    Result = Placed.any() ? Reader.read(In, Id, Placed) : LaneValue();
  } else {
    In.LastChange = Id;
    In.HasAsyncWrites |= IsAsync;
    In.DataIndexedStore = 0;
    if (!A.IsUpdate && (A.Lanes - A.Stored.unwritten()).any())
      In.LastInitialisation = Id;
    Order.noteWrite(A);
    if (A.Kind == AccessKind::Write)
      write(In, Id, Placed, IsAsync);
    else
      update(In, Id, Placed);
    In.MayBeWritten |= A.Kind == AccessKind::Atomic && !A.IsUpdate;
  }
  if (Placed != A.Lanes) {
    LaneValue Rest =
        Unknown.any() ? performAtDataIndex(In, Id, Unknown) : LaneValue();
    if (!Rest)
      Rest = Math.hashed(Id, A.Address);
    Result = Result ? Math.select(Placed, Result, Rest) : Rest;
  }
  if (IsAsync)
    Order.issueCopy(Id);
  Result.LatestRead = Id;
  return Result;
}

} // namespace smemlint
