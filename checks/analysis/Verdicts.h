// Decides which faults are definite, by comparing the scenarios of a launch.
//
// A fault is definite if every scenario that reaches the code shows it, or if
// it shows for an input that the code itself provides for. Otherwise it needs
// an input that nothing constrains, and is only possible.

#ifndef SMEMLINT_CHECKS_ANALYSIS_VERDICTS_H
#define SMEMLINT_CHECKS_ANALYSIS_VERDICTS_H

#include "checks/rules/Rules.h"
#include <map>

namespace smemlint {

/// One scenario, run.
struct Trial {
  Purpose Aim = Purpose::Large;
  KernelCall Call;
  std::string Threshold;
  Candidates Faults;
  /// By site: the most times and lanes in any block that was run.
  std::map<uint64_t, std::pair<unsigned, unsigned>> Reached;
  /// Its guards are all known, and so is the combination of its choices.
  bool IsTrusted = false;
  /// Its block is a guess, since nothing launches the kernel.
  bool IsImagined = false;
};

std::vector<Finding> reachVerdicts(llvm::ArrayRef<Trial> Trials);

} // namespace smemlint

#endif
