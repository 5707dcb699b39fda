// Where to start exploring in order to reach a kernel's launches.

#ifndef SMEMLINT_ENGINE_HOST_LAUNCHERS_H
#define SMEMLINT_ENGINE_HOST_LAUNCHERS_H

#include "engine/link/Program.h"

namespace smemlint {

/// Whether \p Fn is a lambda or is handed one. As an entry it would have lost
/// the captures.
bool takesClosure(const LinkedFunction &Fn);

/// The functions that launch \p Kernel. In place of a lambda comes the function
/// that makes it, if that is in sight.
std::vector<const LinkedFunction *> launchersOf(const LinkedFunction &Kernel);

} // namespace smemlint

#endif
