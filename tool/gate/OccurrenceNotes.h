// Tells the reader of a merged finding where else its fault shows.

#ifndef SMEMLINT_TOOL_GATE_OCCURRENCENOTES_H
#define SMEMLINT_TOOL_GATE_OCCURRENCENOTES_H

#include "engine/finding/Finding.h"

namespace smemlint {

/// Adds a note for each of the first other kernels and launches that have the
/// fault. It comes after the filters, which may hide some of them.
void noteOccurrences(Finding &Found);

} // namespace smemlint

#endif
