// Decides whether two accesses to one shared address race.

#ifndef SMEMLINT_ENGINE_DEVICE_RACEDETECTOR_H
#define SMEMLINT_ENGINE_DEVICE_RACEDETECTOR_H

#include "engine/device/Compatibility.h"
#include "engine/device/RoleReplay.h"
#include "engine/device/SyncOrder.h"
#include "llvm/ADT/DenseSet.h"

namespace smemlint {

class RaceDetector {
public:
  RaceDetector(const AccessLog &Log, BlockRun &Run) : Log(Log), Run(Run) {}

  SyncOrder Order;
  DataSearch Data;
  /// Lanes that the executor runs later than a GPU may: they passed over a
  /// sync that others have already run. Their accesses are not judged.
  LaneMask OutOfStep;
  /// Warps in different arms meet at numbered barriers in this epoch, so races
  /// between warps are left to a replay at its end.
  bool HasRoles = false;
  /// A replay could not be completed, so no later one can be trusted.
  bool HasLostRoles = false;
  /// The numbered barriers of this epoch.
  std::vector<Meeting> Meetings;
  /// The serial of the guard, if data let only some threads reach the last
  /// barrier. What the others do comes before it, though it is run after.
  uint32_t BarrierArm = 0;

  /// Whether \p Lane stores to \p Cell what was already put there since the
  /// last barrier. That changes nothing for those who have read it back.
  bool repeatsStore(const SharedAccess &A, unsigned Lane,
                    const ShadowCell &Cell) const {
    return Log.timeOf(Cell.Write) >= Order.epochStart() &&
           A.Kind == AccessKind::Write && Cell.ValueBytes == A.SizeBytes &&
           Cell.Base + Cell.Symbol == A.Stored.identity(Lane);
  }

  /// Called for each granule that \p Now touches, so the common case is inline.
  void check(Stamp Now, Stamp Before, const ShadowObject &In,
             int64_t OffsetBytes) {
    uint32_t Time = Log.timeOf(Before);
    if (Time >= Order.epochStart() &&
        (Before.lane() != Now.lane() || Time == AccessLog::InFlight))
      examine(Now, Before, In, OffsetBytes);
  }
  void check(Stamp Now, const RecentThreads &Before, const ShadowObject &In,
             int64_t OffsetBytes) {
    if (Log.timeOf(Before.Last) < Order.epochStart())
      return;
    for (Stamp One : {Before.OtherWarp, Before.Last, Before.SameWarp})
      check(Now, One, In, OffsetBytes);
  }

  /// An access by \p Lanes whose index is unknown.
  void noteBlind(uint32_t Access, const LaneMask &Lanes,
                 const ShadowObject &In);
  /// A lock may now order plain accesses, until the next barrier.
  void noteLock() { LockTime = std::min(LockTime, Log.now()); }
  void endEpoch();

private:
  enum class Verdict : uint8_t { None, Possible, Sure };
  struct BlindAccess {
    uint32_t Access;
    LaneMask Lanes;
    const ShadowObject *In;
  };

  void examine(Stamp Now, Stamp Before, const ShadowObject &In,
               int64_t OffsetBytes);
  /// \p Index is what the race asks of a blind access's address.
  Verdict judge(Stamp Later, Stamp Earlier, llvm::ArrayRef<Demand> Index = {});
  Verdict judgeUnordered(Stamp Later, Stamp Earlier,
                         llvm::ArrayRef<Demand> Index = {});
  void replay();
  Verdict judgeValues(Stamp Later, Stamp Earlier) const;
  bool isTestBeforeAtomic(Stamp Later, Stamp Earlier);
  void record(Touch Later, Touch Earlier, Verdict How, bool IsInFlight);
  void matchSymbols(const BlindAccess &Later, const BlindAccess &Earlier);
  void judgeBlind(const BlindAccess &Blind, unsigned Lane);

  const AccessLog &Log;
  BlockRun &Run;
  uint32_t LockTime = UINT32_MAX;
  /// By pair of sites: the index in Run.Races.
  llvm::DenseMap<std::pair<SiteId, SiteId>, size_t> Recorded;
  /// A pair of accesses with nothing more to tell.
  std::pair<uint32_t, uint32_t> Settled;
  llvm::DenseSet<SiteId> TestsBeforeAtomics;
  std::vector<BlindAccess> Blinds;
};

} // namespace smemlint

#endif
