// From accesses as they are written to the requests that warps make.

#ifndef SMEMLINT_ENGINE_PROFILE_INSTRUCTIONS_H
#define SMEMLINT_ENGINE_PROFILE_INSTRUCTIONS_H

#include "engine/profile/BlockTrace.h"
#include "engine/profile/WarpCost.h"

namespace smemlint {

/// Replaces accesses that fill an aligned 8 or 16 bytes in every thread by one
/// wide access, as the compiler does. Where the compiler could not, the advice
/// is too kind, which is the lesser harm.
std::vector<TracedAccess> mergeNeighbours(std::vector<TracedAccess> Accesses);

/// Visits the warps whose lanes are at known distances from each other.
void forEachRequest(
    const TracedAccess &Access,
    llvm::function_ref<void(unsigned Warp, const WarpRequest &)> Visit);

/// One warp's part in one access.
struct TracedRequest {
  const TracedAccess *Access = nullptr;
  unsigned Warp = 0;
  WarpRequest Request;

  /// The rank in the block of one of the warp's lanes.
  unsigned rankOf(unsigned Lane) const { return Warp * WarpThreads + Lane; }
  Touch touch(unsigned Lane) const;
};

/// The distance in bytes from each thread's address to that of the next along
/// one axis of \p Block (0 for x), if it is the same for all.
std::optional<int64_t> stepAlong(const TracedAccess &Access, Dim3 Block,
                                 unsigned Axis);

} // namespace smemlint

#endif
