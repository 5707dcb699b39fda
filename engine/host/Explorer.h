// Runs host code on unknown inputs, and records each launch that it reaches.

#ifndef SMEMLINT_ENGINE_HOST_EXPLORER_H
#define SMEMLINT_ENGINE_HOST_EXPLORER_H

#include "engine/host/Exploration.h"
#include <map>

namespace smemlint {

/// Values for some of an entry's parameters, by position. The rest are inputs.
using EntryArguments = std::map<unsigned, int64_t>;

/// \p IsOutermost says that nothing in the program calls \p Entry.
Exploration explore(const Program &Linked, const LinkedFunction &Entry,
                    bool IsOutermost, unsigned Arch,
                    llvm::ArrayRef<InputFact> Facts,
                    const EntryArguments &Given = {});

} // namespace smemlint

#endif
