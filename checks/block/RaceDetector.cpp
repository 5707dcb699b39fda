#include "checks/block/RaceDetector.h"

namespace smemlint {

/// In one epoch: the unknown-index accesses kept, and those kept for one site.
constexpr size_t MaxBlindAccesses = 24, MaxBlindAccessesPerSite = 2;
/// Among fewer slots, data may well keep each thread to its own.
constexpr unsigned MinSlotsToIgnoreOwn = 8;

/// Stores of one value race neither with each other nor with reading it back.
RaceDetector::Verdict RaceDetector::judgeValues(Stamp Later,
                                                Stamp Earlier) const {
  const SharedAccess &A = Log[Later.access()], &B = Log[Earlier.access()];
  if (A.Kind == AccessKind::Atomic || B.Kind == AccessKind::Atomic)
    return Verdict::Sure;
  bool BothWrite = A.Kind == B.Kind;
  Stamp Writer = B.Kind == AccessKind::Write ? Earlier : Later;
  Stamp Other = Writer == Earlier ? Later : Earlier;
  const SharedAccess &Store = Log[Writer.access()];
  if (!BothWrite) {
    // A read is safe only after its own thread has made the same store.
    if (Writer == Later || Store.IsUpdate || !Store.Lanes.has(Other.lane()) ||
        Store.Address.identity(Other.lane()) !=
            Store.Address.identity(Writer.lane()))
      return Verdict::Sure;
    Other = Stamp(Writer.access(), Other.lane());
  }
  const SharedAccess &Second = Log[Other.access()];
  if (Store.SizeBytes == Second.SizeBytes &&
      Store.Stored.identity(Writer.lane()) ==
          Second.Stored.identity(Other.lane()))
    return Verdict::None;
  // Threads may have agreed on the value in a way that was not followed.
  bool IsChosen =
      Store.Stored.Symbol[Writer.lane()] && Store.Stored.From >= Source::Chosen;
  return IsChosen && Store.At == Second.At ? Verdict::Possible : Verdict::Sure;
}

/// `if (x < best) atomicMin(&best, x)` and the first load of a compare-and-swap
/// loop expect a stale value.
bool RaceDetector::isTestBeforeAtomic(Stamp Later, Stamp Earlier) {
  const SharedAccess &A = Log[Later.access()], &B = Log[Earlier.access()];
  const SharedAccess &Read = A.Kind == AccessKind::Read ? A : B;
  const SharedAccess &Atomic = A.Kind == AccessKind::Read ? B : A;
  if (Read.Kind != AccessKind::Read || Atomic.Kind != AccessKind::Atomic)
    return false;
  if (TestsBeforeAtomics.contains(Read.At))
    return true;
  unsigned Lane = Later.lane();
  if (&Atomic != &A || !Read.Lanes.has(Lane) ||
      Read.Address.identity(Lane) != Atomic.Address.identity(Lane))
    return false;
  bool IsTested = false;
  for (const Guard *G = Atomic.Guards.get(); G; G = G->Parent.get())
    IsTested |= G->Condition.LatestRead >= Earlier.access();
  if (!Atomic.IsCompareSwap && !IsTested)
    return false;
  TestsBeforeAtomics.insert(Read.At);
  return true;
}

RaceDetector::Verdict RaceDetector::judge(Stamp Later, Stamp Earlier) {
  const SharedAccess &A = Log[Later.access()], &B = Log[Earlier.access()];
  unsigned X = Later.lane(), Y = Earlier.lane();
  if (OutOfStep.has(X) || OutOfStep.has(Y) ||
      ((HasRoles || HasLostRoles) && Later.warp() != Earlier.warp()))
    return Verdict::None;
  if (Log.timeOf(Earlier) == AccessLog::InFlight
          ? X == Y && A.Kind != AccessKind::Read
          : Order.separates(Log.timeOf(Earlier), Later.access(), X, Y,
                            B.Kind == AccessKind::Read))
    return Verdict::None;
  return judgeUnordered(Later, Earlier);
}

RaceDetector::Verdict RaceDetector::judgeUnordered(Stamp Later, Stamp Earlier) {
  const SharedAccess &A = Log[Later.access()], &B = Log[Earlier.access()];
  unsigned X = Later.lane(), Y = Earlier.lane();
  // A collective orders its own accesses, except that a warp's knows nothing of
  // other warps that were given the same storage.
  if (A.LibraryCall && A.LibraryCall == B.LibraryCall) {
    const LinkedFunction *Callee = Run.Sites[A.At].Where.libraryCallee();
    if (Later.warp() == Earlier.warp() || !Callee ||
        !Callee->name().starts_with("cub::Warp"))
      return Verdict::None;
  }
  Verdict How = X == Y ? Verdict::Sure : judgeValues(Later, Earlier);
  if (How == Verdict::None)
    Run.Sites[A.At].StoredSameValue = true;
  if (How == Verdict::None || isTestBeforeAtomic(Later, Earlier))
    return Verdict::None;
  if (A.Guards || B.Guards) {
    Compatibility Both = compatibility(A.Guards.get(), X, B.Guards.get(), Y);
    if (Both == Compatibility::None)
      return Verdict::None;
    uint8_t P = traitsOf(A.Guards.get(), X), Q = traitsOf(B.Guards.get(), Y);
    bool NeedsDataToCoincide =
        (P & Q & Varies) &&
        ((P & Q & Elects) || (A.Kind == B.Kind && !A.IsUpdate));
    if (NeedsDataToCoincide || ((P | Q) & IsLost) ||
        Both == Compatibility::Unknown ||
        (includesGuard(B.Guards.get(), BarrierArm) &&
         !includesGuard(A.Guards.get(), BarrierArm)))
      How = Verdict::Possible;
  }
  bool ArePlain = A.Kind != AccessKind::Atomic && B.Kind != AccessKind::Atomic;
  return Earlier.access() >= LockTime && ArePlain ? Verdict::Possible : How;
}

void RaceDetector::record(Touch Later, Touch Earlier, Verdict How,
                          bool IsInFlight) {
  RaceEvent Race = {Later,
                    Earlier,
                    How == Verdict::Sure,
                    IsInFlight ||
                        Later.Lane / WarpThreads != Earlier.Lane / WarpThreads,
                    IsInFlight,
                    Run.Sites[Later.At].TimesRun,
                    Order.epoch()};
  auto [It, IsNew] =
      Recorded.try_emplace({Later.At, Earlier.At}, Run.Races.size());
  if (IsNew)
    Run.Races.push_back(Race);
  RaceEvent &Kept = Run.Races[It->second];
  if (std::pair(Race.IsSure, Race.CrossesWarps) >
      std::pair(Kept.IsSure, Kept.CrossesWarps))
    Kept = Race;
  if (Kept.IsSure && Kept.CrossesWarps)
    Settled = {Later.Time, Earlier.Time};
}

void RaceDetector::examine(Stamp Now, Stamp Before, const ShadowObject &In,
                           int64_t OffsetBytes) {
  if (Settled == std::pair(Now.access(), Before.access()))
    return;
  Verdict How = judge(Now, Before);
  if (How == Verdict::None)
    return;
  int64_t Other = In.offsetOf(Log[Before.access()].Address.Base[Before.lane()]);
  record(Log.touch(Now, OffsetBytes), Log.touch(Before, Other), How,
         Log.timeOf(Before) == AccessLog::InFlight);
}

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
    bool IsOwn = false, Races = false;
    for (Stamp Other : {Cell.Write, Cell.Reads.Last, Cell.Reads.OtherWarp,
                        Cell.Atomics.Last}) {
      AccessKind Kind = Log[Other.access()].Kind;
      if (Log.timeOf(Other) < Order.epochStart() ||
          (Kind == A.Kind && Kind != AccessKind::Write))
        continue;
      IsOwn |= Other.lane() == Lane;
      if (Other.lane() == Lane ||
          (Other.access() < Blind.Access ? judge(Self, Other)
                                         : judge(Other, Self)) != Verdict::Sure)
        continue;
      Races = true;
      if (!Witness || Witness.warp() == Self.warp())
        std::tie(Witness, WitnessOffset) = std::pair(Other, Offset);
      break;
    }
    ++Run.Work;
    if (!Races && !IsOwn)
      return;
    OwnSlots += !Races;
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

void RaceDetector::replay() {
  HasLostRoles = !replayRoles(
      Log, Order.epochStart(), Meetings, [&](Stamp Later, Stamp Earlier) {
        if (Settled == std::pair(Later.access(), Earlier.access()))
          return;
        Verdict How = judgeUnordered(Later, Earlier);
        if (How == Verdict::None)
          return;
        const SharedAccess &A = Log[Later.access()];
        int64_t Offset =
            Run.Pieces[A.Through].offsetOf(A.Address.Base[Later.lane()]);
        record(Log.touch(Later, Offset), Log.touch(Earlier, Offset), How,
               false);
      });
  if (HasLostRoles)
    Run.Gaps.push_back({Run.Sites.front().Where.Steps.back().In->place(),
                        "the order of its warps' numbered barriers was not "
                        "followed to the end"});
}

void RaceDetector::endEpoch() {
  for (const BlindAccess &Blind : Blinds)
    for (unsigned Lane : {Blind.Lanes.last(), Blind.Lanes.first()})
      judgeBlind(Blind, Lane);
  Blinds.clear();
  if (std::exchange(HasRoles, false) && !HasLostRoles)
    replay();
  Meetings.clear();
  LockTime = UINT32_MAX;
  Order.syncBlock(Log.now());
}

} // namespace smemlint
