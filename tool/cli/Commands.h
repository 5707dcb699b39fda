// The subcommands. Each takes the words after its name.

#ifndef SMEMLINT_TOOL_CLI_COMMANDS_H
#define SMEMLINT_TOOL_CLI_COMMANDS_H

#include "tool/gate/ExitCode.h"

namespace smemlint {

using Arguments = llvm::ArrayRef<llvm::StringRef>;

/// The command that has no name. Its help starts with \p Usage.
llvm::Expected<ExitCode> runLint(Arguments Words, llvm::StringRef Usage);
llvm::Expected<ExitCode> runExplain(Arguments Words);
llvm::Expected<ExitCode> runServe(Arguments Words);
llvm::Expected<ExitCode> runClangCommands(Arguments Words);
llvm::Expected<ExitCode> runReport(Arguments Words);
llvm::Expected<ExitCode> runVerify(Arguments Words);

/// Picks the command, runs it and prints its error, if any.
ExitCode runCommandLine(Arguments Words);

} // namespace smemlint

#endif
