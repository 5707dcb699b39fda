// Runs host code on unknown inputs, and records each launch that it reaches.

#ifndef SMEMLINT_ENGINE_HOST_EXPLORER_H
#define SMEMLINT_ENGINE_HOST_EXPLORER_H

#include "engine/host/Exploration.h"

namespace smemlint {

/// \p IsOutermost says that nothing in the program calls \p Entry.
Exploration explore(const Program &Linked, const LinkedFunction &Entry,
                    bool IsOutermost, unsigned Arch,
                    llvm::ArrayRef<InputFact> Facts);

} // namespace smemlint

#endif
