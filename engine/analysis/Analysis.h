// The analysis from lowered units to findings. No Clang from here on.

#ifndef SMEMLINT_ENGINE_ANALYSIS_ANALYSIS_H
#define SMEMLINT_ENGINE_ANALYSIS_ANALYSIS_H

#include "engine/finding/Finding.h"
#include "engine/ir/IR.h"
#include "engine/profile/LaunchProfile.h"
#include <functional>

namespace smemlint {

/// A fact about the inputs called \p Name: `n <= 256`, or `n % 32 == 0`.
struct Assumption {
  std::string Name;
  /// If not 0, the comparison is of `Name % Modulus`.
  int64_t Modulus = 0;
  /// Eq, Ne, Lt, Le, Gt or Ge.
  ir::Op Relation = ir::Op::Eq;
  int64_t Value = 0;
};

struct AnalysisOptions {
  /// The block of kernels whose launch does not say.
  std::optional<Dim3> AssumedBlock;
  std::vector<Assumption> Assumptions;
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

enum class Coverage : uint8_t { Full, Partial, None };

/// How far one kernel, over all its instantiations and launches, was analysed.
struct KernelCoverage {
  std::string Name;
  SourceSpan Where;
  /// It or a function that it calls declares shared memory.
  bool UsesShared = false;
  Coverage Extent = Coverage::Full;
  /// What was left out, and where; empty if Extent is Full.
  std::vector<Note> Reasons;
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
};

AnalysisResult analyze(llvm::ArrayRef<const ir::Unit *> Units,
                       const AnalysisOptions &Options);

} // namespace smemlint

#endif
