// The happens-before relation of a block's shared accesses.
//
// The executor tells it of each synchronisation, and shadow memory asks it
// about pairs of accesses. Nothing else knows how order is kept.

#ifndef SMEMLINT_ENGINE_DEVICE_ORDERING_ORDERING_H
#define SMEMLINT_ENGINE_DEVICE_ORDERING_ORDERING_H

#include "engine/device/Events.h"

namespace smemlint {

class SharedObjects;

/// The threads that run a synchronising operation.
struct SyncPoint {
  SiteId At;
  const LaneMask &Lanes;
  const Guard *Guards;
};

class Ordering {
public:
  /// What a warp's operation orders. A shuffle or a vote is no memory barrier.
  enum Scope : uint8_t { AllAccesses, OnlyReads };

  virtual ~Ordering() = default;

  /// An access before this time happens before all that are still to come.
  uint32_t horizon() const { return Horizon; }
  /// For two accesses to the same bytes: none if Earlier happens before Later.
  virtual std::optional<Conflict> conflictOf(Stamp Later, Stamp Earlier) = 0;
  /// Rises with each operation that orders writes.
  virtual unsigned syncsSoFar() const = 0;

  // Ops.def describes these operations.
  virtual void barrier(const SyncPoint &Here) = 0;
  virtual void namedBarrier(const SyncPoint &Here, const LaneValue &Ids,
                            const LaneValue &Counts, bool OnlyArrives) = 0;
  virtual void barrierObject(const SyncPoint &Here, ir::ArrivalKind Kind,
                             const LaneValue &Address,
                             const LaneValue &Count) = 0;
  virtual void syncTiles(const SyncPoint &Here,
                         std::optional<int64_t> Width) = 0;
  virtual void syncWarps(const LaneMask &Lanes, const LaneValue &Members,
                         Scope Of) = 0;

  /// The write with that number in the AccessLog is asynchronous.
  virtual void issueCopy(uint32_t Access) = 0;
  virtual void commitCopies(const SyncPoint &Here) = 0;
  virtual void waitForCopies(const SyncPoint &Here, uint64_t GroupsLeft) = 0;

  /// The threads wait in a way that is not followed, for the reason \p Why.
  virtual void waitUnknown(const SyncPoint &Here, Assumption::Kind Why,
                           llvm::StringRef Detail = "") = 0;
  /// Trips of a loop that synchronises were skipped.
  virtual void skipTime(const SyncPoint &Here) = 0;
  /// A thread may have taken a lock.
  virtual void noteLock() = 0;
  virtual void noteWrite(const SharedAccess &Write) = 0;
  /// The block has ended.
  virtual void finish() = 0;

protected:
  void setHorizon(uint32_t Time) { Horizon = Time; }

private:
  uint32_t Horizon = 1;
};

std::unique_ptr<Ordering> makeOrdering(RunningBlock &Block,
                                       SharedObjects &Variables);

} // namespace smemlint

#endif
