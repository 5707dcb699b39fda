// Gathers from a project what the reproducer of each finding needs.

#ifndef SMEMLINT_TOOL_VERIFY_BUNDLEFINDINGS_H
#define SMEMLINT_TOOL_VERIFY_BUNDLEFINDINGS_H

#include "runtime-verify/Bundle.h"
#include "tool/pipeline/Linter.h"

namespace smemlint {

/// Drops the findings of \p Found that are no fault, and bundles the rest in
/// their order.
llvm::Expected<verify::Bundle> bundleFindings(Linter &Run, Report &Found);

} // namespace smemlint

#endif
