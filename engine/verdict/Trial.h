// One scenario, run and checked.

#ifndef SMEMLINT_ENGINE_VERDICT_TRIAL_H
#define SMEMLINT_ENGINE_VERDICT_TRIAL_H

#include "engine/check/Fault.h"

namespace smemlint {

/// How much of the grid is run, besides the block that a scenario names.
enum class Blocks : uint8_t { None, First, Sample };

struct Trial {
  Scenario Given;
  /// With the doubts that the scenario puts on them.
  std::vector<Fault> Faults;
  /// Those that were run, if any.
  std::vector<const BlockRun *> Runs;
  /// Where a check gave up.
  Assumptions Assumed;

  /// An assert or a trap says that the author ruled this launch out.
  bool isRuledOut() const {
    return llvm::any_of(Runs, std::mem_fn(&BlockRun::isRuledOut));
  }
};

} // namespace smemlint

#endif
