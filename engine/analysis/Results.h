// Gathers what the analysis of each launch found, and merges it by place.

#ifndef SMEMLINT_ENGINE_ANALYSIS_RESULTS_H
#define SMEMLINT_ENGINE_ANALYSIS_RESULTS_H

#include "engine/analysis/Analysis.h"
#include "engine/link/Program.h"
#include "llvm/ADT/MapVector.h"

namespace smemlint {

/// How far one instantiation of a kernel was analysed.
struct KernelOutcome {
  /// Some scenario of it ran, and was not ruled out.
  bool WasRun = false;
  /// Some scenario of it touched shared memory or a barrier, or had to not.
  bool WasReached = false;
  std::vector<Note> Gaps;
  /// Why scenarios were ruled out; of interest only if all were.
  std::vector<Note> Rejections;
};

struct Results {
  std::vector<Finding> Findings;
  std::vector<LaunchSummary> Launches;
  /// By LinkedFunction::Original.
  llvm::MapVector<const LinkedFunction *, KernelOutcome> Kernels;

  void append(Results More);
  bool wasRun(const LinkedFunction &Kernel) const;
  /// Leaves one finding for each fault, and one entry for each kernel.
  AnalysisResult finish(const Program &Linked) &&;
};

/// Whether running a block of \p Kernel could show anything.
inline bool isWorthRunning(const LinkedFunction &Kernel) {
  return Kernel.ReachesShared || Kernel.ReachesBarrier || Kernel.ReachesGap;
}

} // namespace smemlint

#endif
