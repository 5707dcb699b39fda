// Keeps a report, baseline or bundle from being written over an input.
//
// In `smemlint --write-baseline *.cu` the shell makes the first source the
// value of the option, so one forgotten word could cost a file.

#ifndef SMEMLINT_TOOL_CLI_DESTINATION_H
#define SMEMLINT_TOOL_CLI_DESTINATION_H

#include "llvm/Support/Error.h"
#include <set>
#include <string>

namespace smemlint {

/// A path that an option tells smemlint to write.
struct Destination {
  /// "-o".
  llvm::StringRef Option;
  /// As it was typed; empty if the option was not given.
  llvm::StringRef Path;
  /// The option with a value that suits it: "-o report.txt".
  llvm::StringRef Example;

  /// Fails if the path leads to a source file, or to one of \p Inputs under any
  /// name. What a parse reads is known only afterwards, so commands ask twice:
  /// before the analysis, and before they write.
  llvm::Error checkAgainst(const std::set<std::string> &Inputs) const;
};

} // namespace smemlint

#endif
