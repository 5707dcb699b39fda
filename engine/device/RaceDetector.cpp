#include "engine/device/RaceDetector.h"
#include "engine/ir/Fold.h"

namespace smemlint {

static bool storeSameBytes(const SharedAccess &A, unsigned X,
                           const SharedAccess &B, unsigned Y) {
  if (A.SizeBytes == B.SizeBytes)
    return A.Stored.identity(X) == B.Stored.identity(Y);
  if (A.SizeBytes < B.SizeBytes)
    return storeSameBytes(B, Y, A, X);
  uint64_t Offset = B.Address.identity(Y) - A.Address.identity(X);
  return !A.Stored.Symbol[X] && !B.Stored.Symbol[Y] && Offset < A.SizeBytes &&
         !ir::normalize(ir::unsignedType(B.SizeBytes),
                        A.Stored.Base[X] >> 8 * Offset ^ B.Stored.Base[Y]);
}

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
  if (storeSameBytes(Store, Writer.lane(), Second, Other.lane()))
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

RaceDetector::Verdict RaceDetector::judge(Stamp Later, Stamp Earlier,
                                          llvm::ArrayRef<Demand> Index) {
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
  return judgeUnordered(Later, Earlier, Index);
}

RaceDetector::Verdict
RaceDetector::judgeUnordered(Stamp Later, Stamp Earlier,
                             llvm::ArrayRef<Demand> Index) {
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
  if (A.Guards || B.Guards || !Index.empty()) {
    Compatibility Both =
        Data.compatibility(A.Guards.get(), X, B.Guards.get(), Y, Index);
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
