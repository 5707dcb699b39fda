// Lets the fault that is reported remember the duplicates that it speaks for.

#ifndef SMEMLINT_ENGINE_VERDICT_FAULTSITES_H
#define SMEMLINT_ENGINE_VERDICT_FAULTSITES_H

#include "engine/check/Fault.h"

namespace smemlint {

/// Sets Sites, FaultyFunction and Merged in the reports of one block's faults,
/// whose duplicates are marked.
void recordSites(std::vector<Fault> &Faults, const BlockRun &Run);

} // namespace smemlint

#endif
