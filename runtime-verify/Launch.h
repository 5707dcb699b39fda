// From a witness to a launch that the runner can make.

#ifndef SMEMLINT_RUNTIME_VERIFY_LAUNCH_H
#define SMEMLINT_RUNTIME_VERIFY_LAUNCH_H

#include "engine/finding/Finding.h"
#include "runtime-verify/runner/Plan.h"

namespace smemlint::verify {

/// Without its folder, symbol and lines.
runner::Variant variantOf(const Witness &Launch);

/// What \p Flagged becomes in the patched program, whose scenarios of the same
/// launch are \p Patched.
Witness launchAfterFix(const Witness &Flagged, llvm::ArrayRef<Witness> Patched);

} // namespace smemlint::verify

#endif
