// Races of *blind* accesses: those whose index comes from data.

#include "engine/device/RaceDetector.h"

namespace smemlint {

/// In one epoch: the unknown-index accesses kept, and those kept for one site.
constexpr size_t MaxBlindAccesses = 24, MaxBlindAccessesPerSite = 2;
/// Among fewer slots, data may well keep each thread to its own.
constexpr unsigned MinSlotsToIgnoreOwn = 8;

/// Indices with the same unknown in them can be compared like known ones.
void RaceDetector::matchSymbols(const BlindAccess &Later,
                                const BlindAccess &Earlier) {
  const SharedAccess &A = Log[Later.Access], &B = Log[Earlier.Access];
  if (Later.In != Earlier.In ||
      (A.Kind == B.Kind && A.Kind != AccessKind::Write))
    return;
  bool IsUnderstood = std::max(A.Address.From, B.Address.From) <= Source::Data;
  std::vector<std::pair<uint64_t, unsigned>> Owners;
  Earlier.Lanes.forEach(
      [&](unsigned L) { Owners.emplace_back(B.Address.identity(L), L); });
  llvm::sort(Owners);
  Run.Work += 16 * Owners.size();
  auto Report = [&](unsigned X, unsigned Y, Verdict AtMost) {
    Stamp Now(Later.Access, X), Before(Earlier.Access, Y);
    if (X == Y || Settled == std::pair(Later.Access, Earlier.Access))
      return;
    Verdict How = std::min(judge(Now, Before), AtMost);
    if (How == Verdict::None)
      return;
    Touch Here = Log.touch(Now, Later.In->offsetOf(A.Address.Base[X]));
    Touch There = Log.touch(Before, Here.OffsetBytes);
    Here.IsIndexUnknown = There.IsIndexUnknown = true;
    record(Here, There, How, false);
  };
  Later.Lanes.forEach([&](unsigned L) {
    uint64_t Address = A.Address.identity(L);
    auto It = llvm::lower_bound(Owners, std::pair(Address, 0U));
    if (It != Owners.end() && It->first == Address)
      Report(L, It->second, IsUnderstood ? Verdict::Sure : Verdict::Possible);
  });
  // `++counts[key[t]]` collides if two threads' data do.
  if (&Later == &Earlier && IsUnderstood && A.IsUpdate &&
      A.Address.Base.isUniform())
    Report(Later.Lanes.last(), Later.Lanes.first(), Verdict::Possible);
}

void RaceDetector::noteBlind(uint32_t Access, const LaneMask &Lanes,
                             const ShadowObject &In) {
  size_t AtSite = llvm::count_if(Blinds, [&](const BlindAccess &Blind) {
    return Log[Blind.Access].At == Log[Access].At;
  });
  if (Log[Access].Address.From == Source::Lost ||
      Log[Access].Address.MayStray || AtSite >= MaxBlindAccessesPerSite ||
      Blinds.size() >= MaxBlindAccesses)
    return;
  Blinds.push_back({Access, Lanes, &In});
  for (const BlindAccess &Earlier : Blinds)
    matchSymbols(Blinds.back(), Earlier);
}

/// A loaded index races only if every value that stays in bounds would.
void RaceDetector::judgeBlind(const BlindAccess &Blind, unsigned Lane) {
  const SharedAccess &A = Log[Blind.Access];
  const ShadowObject &In = *Blind.In;
  const Piece &Through = Run.Pieces[A.Through];
  int64_t Base = In.offsetOf(A.Address.Base[Lane]);
  int64_t Step = std::max(A.SizeBytes, A.WholeBytes);
  int64_t Low = Through.OffsetBytes, End = In.SizeBytes.value_or(INT32_MAX);
  if (const UnknownRange *Range = A.Address.range()) {
    Step = std::max<int64_t>(Range->Step, 1);
    Low = Base + Range->Low;
    End = std::min(End, Base + Range->High + 1);
  } else {
    for (const Piece &Next : llvm::drop_begin(Run.Pieces))
      if (Next.Variable == Through.Variable && Next.IsUniform &&
          Next.OffsetBytes > Low)
        End = std::min(End, Next.OffsetBytes);
  }

  Stamp Self(Blind.Access, Lane), Witness;
  int64_t WitnessOffset = 0;
  unsigned Slots = 0, OwnSlots = 0;
  for (int64_t Offset = Low; Offset < End; Offset += Step, ++Slots) {
    size_t Index = Offset >> In.GranuleShift;
    if (Offset < 0 || Index >= In.Cells.size())
      return;
    const ShadowCell &Cell = In.Cells[Index];
    if (repeatsStore(A, Lane, Cell))
      return;
    Demand Lands = {&A.Address, Lane, true,
                    A.Address.Base[Lane] + Offset - Base};
    bool IsOwn = false, Races = false;
    for (Stamp Other : {Cell.Write, Cell.Reads.Last, Cell.Reads.OtherWarp,
                        Cell.Atomics.Last}) {
      AccessKind Kind = Log[Other.access()].Kind;
      if (Log.timeOf(Other) < Order.epochStart() ||
          (Kind == A.Kind && Kind != AccessKind::Write))
        continue;
      IsOwn |= Other.lane() == Lane;
      if (Other.lane() == Lane ||
          (Other.access() < Blind.Access
               ? judge(Self, Other, Lands)
               : judge(Other, Self, Lands)) != Verdict::Sure)
        continue;
      Races = true;
      if (!Witness || Witness.warp() == Self.warp())
        std::tie(Witness, WitnessOffset) = std::pair(Other, Offset);
      break;
    }
    ++Run.Work;
    if (!Races && !IsOwn && Data.mayMeet(Lands))
      return;
    OwnSlots += !Races && IsOwn;
  }
  // In a table that many threads share, no data keeps each to its own slots.
  LaneMask Sharers = Blind.Lanes.filter(
      [&](unsigned L) { return A.Address.Base[L] == A.Address.Base[Lane]; });
  bool IsFree = A.Address.From <= Source::Data || A.Kind == AccessKind::Atomic;
  if (!Witness ||
      (OwnSlots && (!IsFree || Sharers.count() < MinSlotsToIgnoreOwn ||
                    Slots < MinSlotsToIgnoreOwn * OwnSlots)))
    return;
  Touch Here = Log.touch(Self, WitnessOffset),
        There = Log.touch(Witness, WitnessOffset);
  Here.IsIndexUnknown = true;
  if (Here.Time < There.Time)
    std::swap(Here, There);
  record(Here, There, Verdict::Sure, false);
}

} // namespace smemlint
