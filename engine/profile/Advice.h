// The advice checks, and the profile that reports show.

#ifndef SMEMLINT_ENGINE_PROFILE_ADVICE_H
#define SMEMLINT_ENGINE_PROFILE_ADVICE_H

#include "checks/Evidence.h"
#include "engine/profile/BlockTrace.h"

namespace smemlint {

// In these, Evidence::Run is the trace's, and Instructions are its accesses
// after mergeNeighbours().

/// cuda-uncoalesced-access.
void checkCoalescing(const Evidence &Seen,
                     llvm::ArrayRef<TracedAccess> Instructions,
                     std::vector<Finding> &Found);
/// cuda-bank-conflict.
void checkBanks(const Evidence &Seen, const BlockTrace &Trace,
                llvm::ArrayRef<TracedAccess> Instructions,
                std::vector<Finding> &Found);
LaunchProfile profileOf(const Evidence &Seen, const BlockTrace &Trace,
                        llvm::ArrayRef<TracedAccess> Instructions);

/// cuda-smem-over-allocated. It runs blocks of its own, through \p TraceBlock.
void checkOverAllocation(
    const Evidence &Seen,
    llvm::function_ref<BlockTrace(const KernelCall &, Dim3)> TraceBlock,
    std::vector<Finding> &Found);

/// Points from \p F at a few other \p Sites that have the same trouble.
void noteAlike(Finding &F, const BlockRun &Run, llvm::ArrayRef<SiteId> Sites);

inline Dim3 middleOf(Dim3 Grid) { return {Grid.X / 2, Grid.Y / 2, Grid.Z / 2}; }

} // namespace smemlint

#endif
