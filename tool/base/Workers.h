// Runs tasks in forked processes, so that a crash, a hang or a memory blow-up
// costs one task only.

#ifndef SMEMLINT_TOOL_BASE_WORKERS_H
#define SMEMLINT_TOOL_BASE_WORKERS_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <string>
#include <sys/types.h>

namespace smemlint {

/// What one task may use. Both are far above what real files need.
struct WorkerLimits {
  uint64_t Seconds = 300;
  uint64_t MemoryMiB = 4096;

  /// Names the limit that \p Process has passed, if it has.
  std::optional<std::string>
  breachBy(pid_t Process, std::chrono::steady_clock::time_point Start) const;
};

constexpr std::chrono::milliseconds LimitCheckPeriod(50);

/// Lets this process's stack grow as far as Clang's parser may need.
void makeRoomOnStack();

struct WorkerTask {
  /// Runs in the worker, and so cannot change the caller's memory.
  std::function<llvm::Expected<std::string>()> Work;
  /// Runs in the caller, with Work's result or the way in which it died.
  std::function<void(llvm::Expected<std::string>)> Done;
  WorkerLimits Limits;
};

/// Starts the tasks in order, \p Jobs at a time. Fails only when interrupted;
/// no worker outlives the call, or this process.
llvm::Error runInWorkers(llvm::ArrayRef<WorkerTask> Tasks, unsigned Jobs);

} // namespace smemlint

#endif
