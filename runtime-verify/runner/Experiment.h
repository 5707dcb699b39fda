// Decides which runs one finding needs, and makes them.

#ifndef SMEMLINT_RUNTIME_VERIFY_RUNNER_EXPERIMENT_H
#define SMEMLINT_RUNTIME_VERIFY_RUNNER_EXPERIMENT_H

#include "runtime-verify/runner/VariantBuilder.h"

namespace smemlint::runner {

/// \p Index is the place of \p TheCase in the plan.
std::vector<Run> runCase(const RunContext &Context, const Case &TheCase,
                         size_t Index);

/// Compiles all that runCase could need, and returns the compiler's errors.
std::string buildCase(const RunContext &Context, const Case &TheCase,
                      size_t Index);

} // namespace smemlint::runner

#endif
