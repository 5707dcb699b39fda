// Runs one thread of a kernel on all inputs at once, to learn its conditions.
//
// The host's machine does the work, with threadIdx, blockIdx and loaded data as
// further inputs. What it finds only steers the search for inputs: no finding
// rests on it.

#ifndef SMEMLINT_ENGINE_SEARCH_KERNELEXPLORER_H
#define SMEMLINT_ENGINE_SEARCH_KERNELEXPLORER_H

#include "engine/search/KernelConditions.h"

namespace smemlint {

/// Adds to \p Work in the units of BlockRun::Work.
KernelConditions exploreKernel(const Program &Linked, const HostLaunch &Launch,
                               TermPool &Terms, uint64_t &Work);

} // namespace smemlint

#endif
