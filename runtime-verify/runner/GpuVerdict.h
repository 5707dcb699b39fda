// From the runs of a finding to its verdict. The runner and the tool share
// this.

#ifndef SMEMLINT_RUNTIME_VERIFY_RUNNER_GPUVERDICT_H
#define SMEMLINT_RUNTIME_VERIFY_RUNNER_GPUVERDICT_H

#include "runtime-verify/runner/Plan.h"

namespace smemlint::runner {

enum class GpuVerdict : uint8_t {
  FixVerified,
  Confirmed,
  FixFailed,
  NotReproduced,
  Inconclusive,
  CouldNotBuild
};

template <> struct Names<GpuVerdict> {
  static constexpr std::array All = {"confirmed and fix verified",
                                     "confirmed (no fix)",
                                     "fix failed",
                                     "not reproduced",
                                     "inconclusive",
                                     "could not build"};
};

struct ExplainedVerdict {
  GpuVerdict Result;
  /// What the flagged variant showed, and the fixed one if it ran.
  std::string Evidence, FixEvidence;
};

ExplainedVerdict judge(const Case &TheCase, const std::vector<Run> &Runs,
                       unsigned DeviceArch);

/// Why \p Seen cannot be the results of \p Whole; empty if it can. The
/// functions below need results that belong to their plan.
std::string mismatch(const Plan &Whole, const Results &Seen);

/// A row for each finding, then the totals and the card.
std::string printTable(const Plan &Whole, const Results &Seen);

/// 0 if no finding stands, 1 if one does, 2 if one could not be built.
int exitCodeOf(const Plan &Whole, const Results &Seen);

} // namespace smemlint::runner

#endif
