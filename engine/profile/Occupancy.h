// How many blocks of a launch a multiprocessor holds at once.

#ifndef SMEMLINT_ENGINE_PROFILE_OCCUPANCY_H
#define SMEMLINT_ENGINE_PROFILE_OCCUPANCY_H

#include "engine/ir/ArchLimits.h"
#include "llvm/Support/MathExtras.h"
#include <algorithm>

namespace smemlint {

/// Registers may lower it further; only the compiler knows them.
struct Occupancy {
  unsigned Blocks = 0;
  /// With less shared memory, more blocks would fit.
  bool IsLimitedByShared = false;
};

inline Occupancy occupancyOf(const ArchLimits &Limits, uint64_t Threads,
                             uint64_t SharedBytes) {
  uint64_t WithoutShared = std::min<uint64_t>(
      Limits.MultiprocessorBlocks,
      Limits.MultiprocessorThreads /
          llvm::alignTo(std::max<uint64_t>(Threads, 1), WarpThreads));
  if (SharedBytes > Limits.blockBytes())
    return {0, true};
  uint64_t GranuleBytes = Limits.Arch >= 80 ? 128 : 256;
  uint64_t BlockBytes =
      llvm::alignTo(SharedBytes + Limits.reservedBytes(), GranuleBytes);
  if (BlockBytes * WithoutShared <= Limits.multiprocessorBytes())
    return {unsigned(WithoutShared), false};
  return {unsigned(Limits.multiprocessorBytes() / BlockBytes), true};
}

} // namespace smemlint

#endif
