// The branches on unknown data that threads took to get somewhere.
//
// A thread whose condition is unknown runs both arms. Its guards say what it
// assumed, so that two accesses that cannot both happen are never a race.

#ifndef SMEMLINT_ENGINE_DEVICE_GUARD_H
#define SMEMLINT_ENGINE_DEVICE_GUARD_H

#include "engine/device/LaneValue.h"
#include "engine/link/Program.h"

namespace smemlint {

/// What some guards test, as bits.
enum GuardTraits : uint8_t {
  /// Threads may disagree on it.
  Varies = 1,
  /// All threads agree on it, and it is not a bound: a flag or a mode.
  Switches = 2,
  /// It compares integers by size, and so may be what keeps an index in bounds.
  Bounds = 4,
  /// The data may let just one thread through: `key[t] == wanted`.
  Elects = 8,
  /// It rests on code that is not modelled.
  IsLost = 16,
  /// All threads agree on it, and only the contents of a buffer decide it.
  IsPassable = 32
};

struct Guard;
using GuardRef = llvm::IntrusiveRefCntPtr<const Guard>;

struct Guard : llvm::RefCountedBase<Guard> {
  GuardRef Parent;
  unsigned Depth = 1;
  /// Unique in a block's execution, and rising.
  uint32_t Serial = 0;
  /// The lanes that made the assumption.
  LaneMask Lanes;
  /// None for a merge of paths, of which only the traits are kept.
  LaneValue Condition;
  bool IsTaken = false;
  uint8_t Traits = 0;
  Place Where;
  /// As Detour::TestKey, if the whole block could as well take the other arm.
  uint64_t TestKey = 0;
  /// For a merge: the last guard and the lanes of each path that met there.
  std::vector<std::pair<GuardRef, LaneMask>> Paths;
};

llvm::IntrusiveRefCntPtr<Guard> makeGuard(GuardRef Parent, uint32_t Serial,
                                          const LaneMask &Lanes,
                                          const LaneValue &Condition,
                                          bool IsTaken, Place Where,
                                          bool IsOnLaterTrip = false);

/// The traits of all the guards on \p Lane.
uint8_t traitsOf(const Guard *Last, unsigned Lane);

/// Whether data may keep a thread with these traits from a faulty address.
inline bool mayBeKeptOut(uint8_t Traits) {
  return Traits & (Switches | Bounds | Elects | IsLost);
}

bool includesGuard(const Guard *Last, uint32_t Serial);

/// Removes from \p Unsure the lanes that have already assumed an outcome for
/// \p Condition, and adds them to \p Holds or \p Fails.
void recall(const Guard *Last, const LaneValue &Condition, LaneMask &Unsure,
            LaneMask &Holds, LaneMask &Fails);

} // namespace smemlint

#endif
