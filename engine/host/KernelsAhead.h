// The kernels that host code may still launch, from a place in it.

#ifndef SMEMLINT_ENGINE_HOST_KERNELSAHEAD_H
#define SMEMLINT_ENGINE_HOST_KERNELSAHEAD_H

#include "engine/interp/CallStack.h"

namespace smemlint {

/// Those that are named at \p Next or after it, by the running functions or by
/// any that they call.
std::vector<const LinkedFunction *> kernelsAhead(const CallStack &Stack,
                                                 const ir::Node &Next);

} // namespace smemlint

#endif
