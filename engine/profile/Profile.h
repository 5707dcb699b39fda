// Condenses a block's trace into a LaunchProfile.

#ifndef SMEMLINT_ENGINE_PROFILE_PROFILE_H
#define SMEMLINT_ENGINE_PROFILE_PROFILE_H

#include "engine/check/Fault.h"
#include "engine/profile/BlockTrace.h"

namespace smemlint {

/// \p Faults are marked on its map of shared memory.
LaunchProfile profileOf(const Evidence &Seen, const BlockTrace &Trace,
                        llvm::ArrayRef<TracedAccess> Instructions,
                        llvm::ArrayRef<Fault> Faults);

} // namespace smemlint

#endif
