// Stand-in launches for a kernel that nothing in sight launches.

#ifndef SMEMLINT_ENGINE_SEARCH_UNLAUNCHED_H
#define SMEMLINT_ENGINE_SEARCH_UNLAUNCHED_H

#include "engine/host/Exploration.h"

namespace smemlint {

/// How many of x, y and z the kernel's own code uses.
unsigned axesUsed(const LinkedFunction &Kernel);

/// The blocks that the kernel may be meant for, likeliest first, judging by
/// __launch_bounds__, the axes that it uses and the extents of its arrays.
std::vector<Dim3> plausibleBlocks(const LinkedFunction &Kernel);

/// A launch with free arguments and an unknown size. Its block is lost, unless
/// the user gave one.
HostLaunch imagineLaunch(const LinkedFunction &Kernel,
                         std::optional<Dim3> Block,
                         llvm::ArrayRef<InputFact> Facts, TermPool &Terms);

} // namespace smemlint

#endif
