// The environment variables that change how a file is compiled. They become
// plain flags, which the cache and a reproducer then see like any other.

#ifndef SMEMLINT_TOOL_PROJECT_ENVIRONMENT_H
#define SMEMLINT_TOOL_PROJECT_ENVIRONMENT_H

#include "tool/project/CompileDatabase.h"

namespace smemlint {

/// The words of \p Command, with NVCC_PREPEND_FLAGS and NVCC_APPEND_FLAGS if it
/// runs nvcc.
std::vector<std::string> withNvccVariables(const CompileCommand &Command);

/// The folders of CPATH, and of CPLUS_INCLUDE_PATH or C_INCLUDE_PATH, whichever
/// applies to \p File.
CompilerFlags includePathVariables(llvm::StringRef File);

} // namespace smemlint

#endif
