// The launches of one kernel definition, whose instantiations share a budget.

#ifndef SMEMLINT_ENGINE_ANALYSIS_LAUNCHQUEUE_H
#define SMEMLINT_ENGINE_ANALYSIS_LAUNCHQUEUE_H

#include "engine/analysis/KernelAnalysis.h"
#include <deque>

namespace smemlint {

/// Hands out its launches in batches, whose tasks may run at the same time.
/// What a batch spends counts only once it has ended, so the results do not
/// depend on the number of threads.
class LaunchQueue {
public:
  using Task = std::function<void()>;

  explicit LaunchQueue(const AnalysisInputs &In) : In(In) {}

  /// Unless \p IsLastChance, an instantiation for which no input is found will
  /// be sought again from its direct callers.
  void add(std::vector<FoundLaunch> Launches, bool IsLastChance);
  size_t size() const { return Waiting.size(); }

  /// The last batch must have ended. Empty once all launches are dealt with.
  std::vector<Task> nextBatch();
  /// What was found since the last call.
  Results take();

  /// For a kernel that nothing launches; not in a batch.
  void analyzeUnlaunched(const LinkedFunction &Kernel);

private:
  KernelAnalysis &analysisOf(const LinkedFunction &Kernel);
  void collect(KernelAnalysis &From);
  size_t batchSize() const;
  unsigned &pathsLeft(FoundLaunch Found);
  void giveUp(const LinkedFunction &Kernel);

  const AnalysisInputs &In;
  std::deque<FoundLaunch> Waiting;
  bool IsLastChance = false;
  std::map<const LinkedFunction *, KernelAnalysis> Instantiations;
  /// Those that the present batch uses.
  std::vector<KernelAnalysis *> Busy;
  /// By kernel, launch and shape: the call paths that may still be searched.
  std::map<std::tuple<const LinkedFunction *, SourceSpan, uint64_t>, unsigned>
      PathsLeft;
  std::set<const LinkedUnit *> Units;
  Spending Spent;
  Settled Known;
  size_t LaunchesRun = 0;
  /// The blocks whose results Instantiations remember.
  size_t BlocksKept = 0;
  Results Out;
};

} // namespace smemlint

#endif
