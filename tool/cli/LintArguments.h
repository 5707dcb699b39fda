// The options of every command that analyses a project.

#ifndef SMEMLINT_TOOL_CLI_LINTARGUMENTS_H
#define SMEMLINT_TOOL_CLI_LINTARGUMENTS_H

#include "tool/cli/Options.h"
#include "tool/pipeline/Linter.h"

namespace smemlint {

/// Applies the shared options and a command's \p Own. Returns nothing if the
/// command line asked for help, which is then printed after \p Usage.
llvm::Expected<std::optional<LintOptions>>
parseLintArguments(llvm::ArrayRef<llvm::StringRef> Words,
                   llvm::ArrayRef<Option> Own, llvm::StringRef Usage);

} // namespace smemlint

#endif
