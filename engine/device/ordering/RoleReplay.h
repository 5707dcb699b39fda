// Orders the accesses of warps that play different roles.
//
// The executor runs a producer's arm to its end before the consumer's starts,
// which no GPU could do if they meet at numbered barriers. So their accesses
// are replayed afterwards, warp by warp, with a vector clock for each.

#ifndef SMEMLINT_ENGINE_DEVICE_ORDERING_ROLEREPLAY_H
#define SMEMLINT_ENGINE_DEVICE_ORDERING_ROLEREPLAY_H

#include "engine/device/AccessLog.h"

namespace smemlint {

/// Some warps reach a numbered barrier or a barrier object.
struct Meeting {
  /// It comes before the access with this number.
  uint32_t Time = 0;
  LaneMask Lanes;
  int64_t Barrier = 0;
  /// How many threads complete it. 0 if what these warps do next is unknown.
  int64_t Threads = 0;
  /// `bar.arrive` does not wait, and a barrier object's `wait` does not arrive.
  bool Arrives = true, Waits = true;
  /// A barrier object counts the threads that arrive, and not whole warps.
  bool IsObject = false;
};

/// Calls \p Unordered for conflicting accesses of different warps, from
/// \p FirstAccess on, that no meetings order. Returns whether every warp came
/// to its end, with no barrier left half reached.
bool replayRoles(
    const AccessLog &Log, uint32_t FirstAccess,
    llvm::ArrayRef<Meeting> Meetings,
    llvm::function_ref<void(Stamp Later, Stamp Earlier)> Unordered);

} // namespace smemlint

#endif
