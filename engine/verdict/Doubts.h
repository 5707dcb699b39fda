// From the record of assumptions to whether a fault is sure.

#ifndef SMEMLINT_ENGINE_VERDICT_DOUBTS_H
#define SMEMLINT_ENGINE_VERDICT_DOUBTS_H

#include "engine/check/Fault.h"

namespace smemlint {

/// Gives \p Found those of \p Assumed that affect what it rests on.
void addDoubts(Fault &Found, const Assumptions &Assumed);

/// Turns \p F into a note, and says that it rests on \p Doubt.
void makePossible(Finding &F, const Assumption &Doubt);

} // namespace smemlint

#endif
