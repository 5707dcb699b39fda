// What the command line does differently when a person is watching.

#ifndef SMEMLINT_TOOL_CLI_TERMINAL_H
#define SMEMLINT_TOOL_CLI_TERMINAL_H

#include "llvm/ADT/StringRef.h"

namespace smemlint {

/// Rewrites one line on standard error, if that is a terminal, and erases it
/// when \p Done reaches \p Total.
void showProgress(llvm::StringRef Stage, size_t Done, size_t Total);

/// Whether standard output is a terminal with colours, and NO_COLOR is unset.
bool outputWantsColour();

} // namespace smemlint

#endif
