// Runs one block of a launch.
//
// All the threads of a block run each operation together. That is one order in
// which a GPU could run them, and shadow memory finds what any other order
// would change.

#ifndef SMEMLINT_ENGINE_DEVICE_EXECUTOR_H
#define SMEMLINT_ENGINE_DEVICE_EXECUTOR_H

#include "engine/device/BlockRun.h"

namespace smemlint {

/// \p Heard get the run's events, and end up in the result.
BlockRun executeBlock(const Program &Linked, const KernelCall &Call, Dim3 Index,
                      Listeners Heard);

} // namespace smemlint

#endif
