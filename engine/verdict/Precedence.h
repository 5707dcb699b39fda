// Leaves one finding for each root fault, by what the checks declare.

#ifndef SMEMLINT_ENGINE_VERDICT_PRECEDENCE_H
#define SMEMLINT_ENGINE_VERDICT_PRECEDENCE_H

#include "engine/check/Fault.h"

namespace smemlint {

/// Marks as duplicates the faults of one block that yield to others of it.
void applyPrecedence(std::vector<Fault> &Faults, const BlockRun &Run);

} // namespace smemlint

#endif
