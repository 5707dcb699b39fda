// Lints one translation unit for clang-tidy.

#ifndef SMEMLINT_TOOL_TIDY_UNITLINT_H
#define SMEMLINT_TOOL_TIDY_UNITLINT_H

#include "checks/Checks.h"
#include "tool/config/CompilerFlags.h"
#include "tool/gate/Report.h"

namespace smemlint {

/// Parses \p File anew, since clang-tidy's tree lacks whatever only nvcc
/// accepts, and a repair is checked by parsing the patched text. \p Demanded
/// checks run whatever the configuration says. If some code is left out, says
/// so on standard error.
llvm::Expected<std::vector<Finding>>
lintUnit(const std::string &File, CompilerFlags Flags,
         llvm::ArrayRef<const Check *> Demanded);

} // namespace smemlint

#endif
