// A bundle's results, read back and rendered.

#ifndef SMEMLINT_TOOL_VERIFY_BUNDLERESULTS_H
#define SMEMLINT_TOOL_VERIFY_BUNDLERESULTS_H

#include "runtime-verify/runner/Plan.h"
#include "tool/gate/ExitCode.h"
#include "llvm/Support/JSON.h"
#include <set>

namespace smemlint {

enum class ResultsFormat : uint8_t { Text, Json, Sarif };

class BundleResults {
public:
  /// Fails if the bundle has not been run, or the results are not its own.
  static llvm::Expected<BundleResults> load(llvm::StringRef Folder);

  llvm::Expected<std::string> render(ResultsFormat Format) const;
  ExitCode exitCode() const;
  /// The files of the bundle that loading and rendering read.
  std::set<std::string> inputs() const;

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
