// What the checks that give advice may look at.

#ifndef SMEMLINT_ENGINE_PROFILE_ADVICE_H
#define SMEMLINT_ENGINE_PROFILE_ADVICE_H

#include "engine/check/Evidence.h"
#include "engine/profile/BlockTrace.h"

namespace smemlint {

/// A launch of which a check may trace any blocks that it likes.
struct TraceableLaunch {
  const Evidence &Seen;
  llvm::function_ref<BlockTrace(const KernelCall &, Dim3)> Trace;
};

/// A block that is typical of its launch. Evidence::Run is the trace's.
struct TracedBlock {
  const Evidence &Seen;
  const BlockTrace &Trace;
  /// Its accesses, after mergeNeighbours().
  llvm::ArrayRef<TracedAccess> Instructions;
};

inline Dim3 middleOf(Dim3 Grid) { return {Grid.X / 2, Grid.Y / 2, Grid.Z / 2}; }

} // namespace smemlint

#endif
