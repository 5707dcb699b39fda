// Runs another program, without a shell.

#ifndef SMEMLINT_TOOL_BASE_PROCESS_H
#define SMEMLINT_TOOL_BASE_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace smemlint {

struct ProcessResult {
  /// Negative if a signal ended it.
  int Status = 0;
  std::string Output, Errors;
};

/// Looks for the first word on PATH. Fails only if it cannot be started. It is
/// killed after \p MostSeconds, unless that is 0.
llvm::Expected<ProcessResult>
runProcess(llvm::ArrayRef<llvm::StringRef> Command, unsigned MostSeconds = 0);

} // namespace smemlint

#endif
