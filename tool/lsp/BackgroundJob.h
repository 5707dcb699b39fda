// Work in a forked process, which can be dropped at any moment, and whose crash
// costs nothing else.

#ifndef SMEMLINT_TOOL_LSP_BACKGROUNDJOB_H
#define SMEMLINT_TOOL_LSP_BACKGROUNDJOB_H

#include "tool/base/ChildProcess.h"
#include "tool/lsp/Channel.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace smemlint::lsp {

/// Runs one piece of work at a time.
class BackgroundJob {
public:
  BackgroundJob() = default;
  BackgroundJob(const BackgroundJob &) = delete;
  ~BackgroundJob();

  /// What \p Work sends arrives on results(), which closes when it ends.
  llvm::Error start(llvm::function_ref<void(Channel &)> Work);
  /// Null if nothing runs.
  Channel *results() { return Results ? &*Results : nullptr; }
  /// For work whose results have closed. Fails if it died.
  llvm::Error finish();
  /// Does not wait for the process to end.
  void cancel();

private:
  std::optional<ChildProcess> Process;
  std::optional<Channel> Results;
  /// They may still be removing their temporary files.
  std::vector<ChildProcess> Cancelled;
};

} // namespace smemlint::lsp

#endif
