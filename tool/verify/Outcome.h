// A bundle's results, read back and rendered.

#ifndef SMEMLINT_TOOL_VERIFY_OUTCOME_H
#define SMEMLINT_TOOL_VERIFY_OUTCOME_H

#include "runtime-verify/runner/Plan.h"
#include "tool/gate/ExitCode.h"
#include "llvm/Support/JSON.h"

namespace smemlint {

enum class OutcomeFormat : uint8_t { Text, Json, Sarif };

class Outcome {
public:
  /// Fails if the bundle has not been run, or the results are not its own.
  static llvm::Expected<Outcome> load(llvm::StringRef Folder);

  llvm::Expected<std::string> render(OutcomeFormat Format) const;
  ExitCode exitCode() const;

private:
  llvm::Expected<std::string> renderJson() const;
  llvm::Expected<std::string> renderSarif() const;
  llvm::json::Object machine() const;
  llvm::json::Object verification(size_t Index) const;

  std::string Folder;
  runner::Plan Whole;
  runner::Results Seen;
};

} // namespace smemlint

#endif
