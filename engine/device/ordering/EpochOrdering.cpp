// Orders accesses by epochs: the times between two block barriers.
//
// Within an epoch, SyncOrder keeps the syncs of warps and tiles. If warps meet
// from different branches, their accesses are replayed at the epoch's end.

#include "engine/device/SharedObjects.h"
#include "engine/device/ordering/Ordering.h"
#include "engine/device/ordering/RoleReplay.h"
#include "engine/device/ordering/SyncOrder.h"
#include <map>

namespace smemlint {
namespace {

class EpochOrdering final : public Ordering {
public:
  EpochOrdering(RunningBlock &Block, SharedObjects &Variables)
      : Block(Block), Log(Block.log()), AllLanes(Block.allLanes()),
        Variables(Variables) {}

  std::optional<Conflict> conflictOf(Stamp Later, Stamp Earlier) override;
  unsigned syncsSoFar() const override { return Syncs; }

  void barrier(const SyncPoint &Here) override;
  void namedBarrier(const SyncPoint &Here, const LaneValue &Ids,
                    const LaneValue &Counts, bool OnlyArrives) override;
  void barrierObject(const SyncPoint &Here, ir::ArrivalKind Kind,
                     const LaneValue &Address, const LaneValue &Count) override;
  void syncTiles(const SyncPoint &Here, std::optional<int64_t> Width) override;
  void syncWarps(const LaneMask &Lanes, const LaneValue &Members,
                 Scope Of) override;

  void issueCopy(uint32_t Access) override {
    CopyGroups.back().push_back(Access);
    Log.markInFlight(Access);
  }
  void commitCopies(const SyncPoint &Here) override {
    noteAbsentCopiers(Here);
    CopyGroups.emplace_back();
  }
  void waitForCopies(const SyncPoint &Here, uint64_t GroupsLeft) override {
    noteAbsentCopiers(Here);
    landCopies(GroupsLeft + 1);
  }

  void waitUnknown(const SyncPoint &Here, Assumption::Kind Why,
                   llvm::StringRef Detail) override {
    Block.assume(Why, Here.At, Detail);
    handOff(Here);
  }
  void skipTime(const SyncPoint &Here) override { handOff(Here); }
  void noteLock() override { LockTime = std::min(LockTime, Log.now()); }
  void noteWrite(const SharedAccess &Write) override {
    if ((Write.Lanes & OutOfStep).any())
      Block.assume(Assumption::WriteOutOfStep, Write.At);
  }
  void finish() override { endEpoch(); }

private:
  /// A cuda::barrier.
  struct BarrierObject {
    /// 0 if unknown.
    int64_t Threads = 0;
    /// The time at which the whole block last arrived, if it has yet to wait.
    std::optional<uint32_t> AllArrived;
  };

  Conflict unordered(Stamp Later, Stamp Earlier, bool IsInFlight) const;
  void noteAbsentCopiers(const SyncPoint &Here);
  void landCopies(size_t GroupsLeft);
  void handOff(const SyncPoint &Here);
  void meet(const SyncPoint &Here, const Meeting &At, bool IsKnown);
  void endEpoch();

  RunningBlock &Block;
  AccessLog &Log;
  const LaneMask &AllLanes;
  SharedObjects &Variables;
  SyncOrder Order;
  unsigned Epoch = 0, Syncs = 0;

  /// The lanes that have gone round a block barrier, or exited before one.
  LaneMask MissedBarrier;
  /// Lanes that the executor runs later than a GPU may: they passed over a
  /// sync that others have already run.
  LaneMask OutOfStep;
  /// The serial of the guard, if data let only some threads reach the last
  /// barrier. What the others do comes before it, though it is run after.
  uint32_t BarrierArm = 0;
  /// From this time on, a lock may order plain accesses.
  uint32_t LockTime = UINT32_MAX;

  /// Where warps in different arms first met in this epoch, if they did.
  std::optional<SiteId> RolesMeetAt;
  /// A replay could not be completed, so no later one can be trusted.
  bool HasLostRoles = false;
  std::vector<Meeting> Meetings;
  std::map<int64_t, BarrierObject> BarrierObjects;
  /// Asynchronous copies by group, oldest first; the last is not committed.
  std::deque<std::vector<uint32_t>> CopyGroups = {{}};
};

} // namespace

Conflict EpochOrdering::unordered(Stamp Later, Stamp Earlier,
                                  bool IsInFlight) const {
  const SharedAccess &A = Log[Later.access()], &B = Log[Earlier.access()];
  bool MayBeLocked = Earlier.access() >= LockTime &&
                     A.Kind != AccessKind::Atomic &&
                     B.Kind != AccessKind::Atomic;
  bool SpansBarrierArm = includesGuard(B.Guards.get(), BarrierArm) &&
                         !includesGuard(A.Guards.get(), BarrierArm);
  return {Later, Earlier, IsInFlight, MayBeLocked || SpansBarrierArm, Epoch};
}

std::optional<Conflict> EpochOrdering::conflictOf(Stamp Later, Stamp Earlier) {
  const SharedAccess &A = Log[Later.access()], &B = Log[Earlier.access()];
  unsigned X = Later.lane(), Y = Earlier.lane();
  if ((RolesMeetAt || HasLostRoles) && Later.warp() != Earlier.warp())
    return std::nullopt;
  bool IsInFlight = Log.timeOf(Earlier) == AccessLog::InFlight;
  if (IsInFlight ? X == Y && A.Kind != AccessKind::Read
                 : Order.separates(Log.timeOf(Earlier), Later.access(), X, Y,
                                   B.Kind == AccessKind::Read))
    return std::nullopt;
  if (OutOfStep.has(X) || OutOfStep.has(Y)) {
    Block.assume(Assumption::AccessOutOfStep, A.At);
    return std::nullopt;
  }
  return unordered(Later, Earlier, IsInFlight);
}

void EpochOrdering::endEpoch() {
  Block.emit(EpochEnd{*this});
  std::optional<SiteId> Roles = std::exchange(RolesMeetAt, std::nullopt);
  if (Roles && !HasLostRoles) {
    HasLostRoles =
        !replayRoles(Log, horizon(), Meetings, [&](Stamp Later, Stamp Earlier) {
          Block.emit(unordered(Later, Earlier, false));
        });
    if (HasLostRoles)
      Block.assume(Assumption::UnfinishedReplay, *Roles);
  }
  Meetings.clear();
  LockTime = UINT32_MAX;
  Order.clear();
  ++Epoch;
  setHorizon(Log.now());
  Log.trim();
}

/// Each thread has groups of its own, but here the block has one set.
void EpochOrdering::noteAbsentCopiers(const SyncPoint &Here) {
  if (Here.Lanes == AllLanes && !Here.Guards)
    return;
  auto IsAbsent = [&](uint32_t Copy) {
    const SharedAccess &A = Log[Copy];
    return (A.Lanes - Here.Lanes).any() ||
           (Here.Guards && (Here.Guards->Traits & Varies) &&
            !includesGuard(A.Guards.get(), Here.Guards->Serial));
  };
  for (const std::vector<uint32_t> &Group : CopyGroups)
    if (llvm::any_of(Group, IsAbsent))
      return Block.assume(Assumption::CopiesOfOthers, Here.At);
}

void EpochOrdering::landCopies(size_t GroupsLeft) {
  for (; CopyGroups.size() > GroupsLeft; CopyGroups.pop_front())
    for (uint32_t Access : CopyGroups.front())
      Log.land(Access);
  if (CopyGroups.empty())
    CopyGroups.emplace_back();
}

/// Orders all that came before, with no claim on which threads have to arrive.
void EpochOrdering::handOff(const SyncPoint &Here) {
  ++Syncs;
  landCopies(0);
  if (RolesMeetAt) {
    // The other roles' earlier accesses can still be replayed against these.
    Meetings.push_back({Log.now(), Here.Lanes});
    Order.syncGroup(Log.now(), Here.Lanes);
    return;
  }
  // Nobody waits for threads that have already gone round a barrier.
  if ((Here.Lanes | MissedBarrier) != AllLanes)
    Block.assume(Assumption::WaitOfSome, Here.At);
  endEpoch();
}

void EpochOrdering::barrier(const SyncPoint &Here) {
  MissedBarrier |= AllLanes - Here.Lanes;
  ++Syncs;
  endEpoch();
  OutOfStep = MissedBarrier;
  const Guard *Arm = Here.Guards;
  while (Arm && !(Arm->Condition && (Arm->Traits & Varies)))
    Arm = Arm->Parent.get();
  BarrierArm = Arm ? Arm->Serial : 0;
}

void EpochOrdering::namedBarrier(const SyncPoint &Here, const LaneValue &Ids,
                                 const LaneValue &Counts, bool OnlyArrives) {
  ++Syncs;
  for (LaneMask Left = Here.Lanes; Left.any();) {
    unsigned First = Left.first();
    LaneMask Group = Left.filter(
        [&](unsigned L) { return Ids.identity(L) == Ids.identity(First); });
    Left = Left - Group;
    int64_t Threads =
        Counts.Base[First] ? Counts.Base[First] : Block.numLanes();
    // More threads than the count pass it in groups that timing decides.
    if (Group.wholeWarps().count() > llvm::alignTo(Threads, WarpThreads))
      Block.assume(Assumption::BarrierObject, Here.At);
    meet(Here, {Log.now(), Group, Ids.Base[First], Threads, true, !OnlyArrives},
         !Ids.Symbol[First] && !Counts.Symbol[First]);
  }
}

void EpochOrdering::meet(const SyncPoint &Here, const Meeting &At,
                         bool IsKnown) {
  Meetings.push_back(IsKnown && !Here.Guards ? At : Meeting{At.Time, At.Lanes});
  if (!At.Arrives || !At.Waits || !IsKnown || At.Lanes.count() < At.Threads) {
    // The other side is in another arm, which runs before or after this one.
    RolesMeetAt = RolesMeetAt.value_or(Here.At);
    Block.assume(Assumption::Roles, Here.At);
    Variables.havocAll();
  } else if (At.Lanes == AllLanes) {
    return endEpoch();
  }
  // An elected thread stands for its warp, and the replay does not tell a
  // warp's threads apart.
  Order.syncGroup(Log.now(), At.Lanes.wholeWarps());
}

void EpochOrdering::barrierObject(const SyncPoint &Here, ir::ArrivalKind Kind,
                                  const LaneValue &Address,
                                  const LaneValue &Count) {
  using enum ir::ArrivalKind;
  const LaneMask &Lanes = Here.Lanes;
  if (Kind == Init) {
    Lanes.forEach([&](unsigned L) {
      BarrierObjects[Address.identity(L)] = {Count.Symbol[L] ? 0
                                                             : Count.Base[L]};
    });
    return;
  }
  int64_t Which = Address.commonValue(Lanes).value_or(0);
  BarrierObject &Object = BarrierObjects[Which];
  if (Kind == Unfollowed || (Kind == Arrive && Count.commonValue(Lanes) != 1))
    Object.Threads = 0;
  bool Arrives = Kind != Wait, Waits = Kind == Wait || Kind == ArriveAndWait;
  bool IsWholeBlock = Lanes == AllLanes && !RolesMeetAt;
  // Used like this, it is a __syncthreads():
  //   if (threadIdx.x == 0) init(&bar, blockDim.x);
  //   bar.arrive_and_wait();
  if (Kind != ArriveAndWait || !IsWholeBlock || Here.Guards ||
      Object.Threads != Block.numLanes() || Object.AllArrived)
    Block.assume(Assumption::BarrierObject, Here.At);
  if (!Object.Threads || Here.Guards) {
    // Some threads' arrival may be all that others wait for.
    if (Waits || !IsWholeBlock)
      handOff(Here);
    return;
  }

  Meeting At = {Log.now(), Lanes, Which, Object.Threads, Arrives, Waits, true};
  std::optional<uint32_t> Arrived =
      std::exchange(Object.AllArrived, std::nullopt);
  bool HasCopies = llvm::any_of(
      CopyGroups, [](const auto &Group) { return !Group.empty(); });
  if (!IsWholeBlock) {
    ++Syncs;
    // The copies that a thread has tied to a barrier end with its phase.
    landCopies(0);
    At.Time = Log.now();
    meet(Here, At, true);
  } else if (!Waits) {
    Object.AllArrived = At.Time;
    Meetings.push_back(At);
  } else if (Arrives || !Arrived || *Arrived == At.Time || HasCopies) {
    // Which copies are tied to this barrier is not known.
    if (HasCopies)
      Block.assume(Assumption::BarrierObject, Here.At);
    handOff(Here);
  } else {
    // What the threads did between arriving and waiting stays unordered.
    ++Syncs;
    Order.syncGroup(*Arrived, AllLanes);
    Meetings.push_back(At);
  }
}

void EpochOrdering::syncTiles(const SyncPoint &Here,
                              std::optional<int64_t> Width) {
  const unsigned NumLanes = Block.numLanes();
  if (!Width || *Width <= 0)
    return waitUnknown(Here, Assumption::WaitAsBarrier, "");
  if (*Width >= NumLanes)
    return handOff(Here);
  ++Syncs;
  for (unsigned First = 0; First < NumLanes; First += *Width) {
    LaneMask Tile =
        LaneMask::firstLanes(std::min<unsigned>(First + *Width, NumLanes)) -
        LaneMask::firstLanes(First);
    LaneMask Present = Tile & Here.Lanes;
    if (!Present.any())
      continue;
    Order.syncGroup(Log.now(), Tile);
    Meetings.push_back(
        {Log.now(), Present, -1 - int64_t(First), Present.count()});
  }
}

void EpochOrdering::syncWarps(const LaneMask &Lanes, const LaneValue &Members,
                              Scope Of) {
  LaneMask Awaited;
  for (unsigned Warp = 0; Warp * WarpThreads < Block.numLanes(); ++Warp) {
    for (uint32_t Left = Lanes.warp(Warp); Left;) {
      unsigned Lane = Warp * WarpThreads + std::countr_zero(Left);
      uint32_t Mask = Members.Symbol[Lane] ? UINT32_MAX : Members.Base[Lane];
      Order.syncWarp(Log.now(), Warp, Mask, Of == OnlyReads);
      Awaited.addToWarp(Warp, Mask);
      Left &= (Left - 1) & ~Mask;
    }
  }
  if (Of == OnlyReads)
    return;
  ++Syncs;
  // Those named but not here meet these at a __syncwarp in another arm.
  OutOfStep =
      (OutOfStep - Lanes) | ((Awaited & AllLanes) - Lanes) | MissedBarrier;
}

std::unique_ptr<Ordering> makeOrdering(RunningBlock &Block,
                                       SharedObjects &Variables) {
  return std::make_unique<EpochOrdering>(Block, Variables);
}

} // namespace smemlint
