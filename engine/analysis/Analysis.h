// The analysis from lowered units to findings. No Clang from here on.

#ifndef SMEMLINT_ENGINE_ANALYSIS_ANALYSIS_H
#define SMEMLINT_ENGINE_ANALYSIS_ANALYSIS_H

#include "engine/check/Check.h"
#include "engine/finding/KernelCoverage.h"
#include "engine/host/InputFact.h"
#include "engine/profile/BarrierUse.h"
#include "engine/profile/LaunchProfile.h"
#include <functional>

namespace smemlint {

struct AnalysisOptions {
  /// The block of kernels whose launch does not say.
  std::optional<Dim3> AssumedBlock;
  std::vector<InputFact> Facts;
  /// The program has a main, perhaps not among the units, so a function with no
  /// caller in sight has one all the same.
  bool HasMain = false;
  /// Also try odd and huge sizes, which can show only possible faults.
  bool SeeksPossible = false;
  /// Also profile each launch, and give advice on how it uses memory.
  bool Advises = false;
  unsigned Jobs = 1;
  /// Called from one thread at a time.
  std::function<void(size_t Done, size_t Total)> Progress;
};

/// What one launch asks for and uses, in one scenario.
struct LaunchSummary {
  /// With NeededBytes set, and no accesses.
  Witness Launch;
  /// The program fixes the shape and size; otherwise they are an example.
  bool IsFixed = false;
  /// The most static plus dynamic bytes that this launch may have.
  uint64_t LimitBytes = 0;
  /// Set if AnalysisOptions::Advises.
  std::optional<LaunchProfile> Profile;
};

/// Each list is sorted by place, and is the same for any number of jobs.
struct AnalysisResult {
  /// Possible findings too; front ends filter them.
  std::vector<Finding> Findings;
  std::vector<KernelCoverage> Kernels;
  std::vector<LaunchSummary> Launches;
  /// Of the kernels that were run, if AnalysisOptions::Advises.
  std::vector<BarrierUse> Barriers;
};

AnalysisResult analyze(llvm::ArrayRef<const ir::Unit *> Units, CheckList Checks,
                       const AnalysisOptions &Options);

} // namespace smemlint

#endif
