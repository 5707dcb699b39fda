// Decides which faults are definite, by comparing the scenarios of a launch.
//
// A fault is definite if every scenario that reaches the code shows it, or if
// it shows for an input that the code itself provides for. Otherwise it needs
// an input that nothing constrains, and is only possible.

#ifndef SMEMLINT_ENGINE_VERDICT_VOTE_H
#define SMEMLINT_ENGINE_VERDICT_VOTE_H

#include "checks/Rules.h"
#include <map>

namespace smemlint {

/// One scenario, run.
struct Trial {
  Purpose Aim = Purpose::Large;
  KernelCall Call;
  std::string Threshold;
  Candidates Faults;
  std::set<uint64_t> FaultKeys;
  /// What a site did, at most, in the blocks that were run.
  struct Reach {
    unsigned Times = 0, Lanes = 0;
    bool StoredSameValue = false;
  };
  std::map<uint64_t, Reach> Reached;
  /// Its guards are all known, and so is the combination of its choices.
  bool IsTrusted = false;
  /// Its block is a guess, since nothing launches the kernel.
  bool IsImagined = false;
  bool HasLostArgument = false;
};

/// Makes the faults of \p Made unsure where they rest on a guess of what the
/// host does.
void doubtGuesses(const HostLaunch &Launch, const Scenario &Given, Trial &Made);

std::vector<Finding> reachVerdicts(llvm::ArrayRef<Trial> Trials);

} // namespace smemlint

#endif
