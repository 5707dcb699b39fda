// Decides which faults are definite, by comparing the scenarios of a launch.
//
// A fault is definite if every scenario that reaches the code shows it, or if
// it shows for an input that the code itself provides for. Otherwise it needs
// an input that nothing constrains, and is only possible.

#ifndef SMEMLINT_ENGINE_VERDICT_VOTE_H
#define SMEMLINT_ENGINE_VERDICT_VOTE_H

#include "engine/check/Fault.h"
#include <map>
#include <set>

namespace smemlint {

/// One scenario, run.
struct Trial {
  Purpose Aim = Purpose::Large;
  KernelCall Call;
  std::string Threshold;
  std::vector<Fault> Faults;
  std::set<uint64_t> FaultKeys;
  /// What a site did, at most, in the blocks that were run.
  struct Reach {
    unsigned Times = 0, Lanes = 0;
    bool StoredSameValue = false;
  };
  std::map<uint64_t, Reach> Reached;
  /// Those of its scenario.
  Assumptions Assumed;
};

/// Completes \p Made, whose scenario was arrived at under \p Assumed.
Trial conclude(Trial Made, const Assumptions &Assumed);

/// Whether any of \p Trials has a fault that could become a definite finding.
bool hasSureFault(llvm::ArrayRef<Trial> Trials);

std::vector<Finding> compareTrials(llvm::ArrayRef<Trial> Trials);

} // namespace smemlint

#endif
