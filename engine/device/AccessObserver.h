// Lets a client watch the addresses that a block's threads use.

#ifndef SMEMLINT_ENGINE_DEVICE_ACCESSOBSERVER_H
#define SMEMLINT_ENGINE_DEVICE_ACCESSOBSERVER_H

#include "engine/device/BlockRun.h"
#include "engine/device/Guard.h"

namespace smemlint {

/// One operation on shared or global memory, by all the threads that run it.
/// An aggregate's copy is one read and one write of its whole size.
struct ObservedAccess {
  SiteId At;
  AccessKind Kind;
  const LaneValue &Address;
  const LaneMask &Lanes;
  const Guard *Guards;
  /// 0 if unknown.
  uint64_t SizeBytes;
  /// 0 if no thread's own address is known, as for a warp's matrix.
  uint32_t AlignBytes;
  ObjectId Object;
  /// 0 for global memory.
  PieceId Through;
  /// Where the variable lies in the block's shared memory.
  int64_t StartBytes;
};

class AccessObserver {
public:
  virtual ~AccessObserver() = default;
  /// \p Run is the run so far.
  virtual void observe(const BlockRun &Run, const ObservedAccess &Access) = 0;
};

} // namespace smemlint

#endif
