// Where a command's report goes, and how it looks.

#ifndef SMEMLINT_TOOL_CLI_OUTPUT_H
#define SMEMLINT_TOOL_CLI_OUTPUT_H

#include "tool/cli/Destination.h"
#include "tool/cli/Options.h"
#include <optional>

namespace smemlint {

struct Output {
  std::string File;
  std::optional<bool> Colour;
  bool Verbose = false;

  /// \p Own, followed by the options that set these fields.
  std::vector<Option> optionsAfter(std::vector<Option> Own);
  /// Has no path if the report goes to standard output.
  Destination destination() const;
  /// Writes to the file, all at once, or else to standard output.
  llvm::Error emit(llvm::function_ref<void(llvm::raw_ostream &)> Write) const;
};

} // namespace smemlint

#endif
