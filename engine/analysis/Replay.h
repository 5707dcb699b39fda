// Makes sure that a witness is real: that the host, started at its entry with
// its inputs, makes that very launch.

#ifndef SMEMLINT_ENGINE_ANALYSIS_REPLAY_H
#define SMEMLINT_ENGINE_ANALYSIS_REPLAY_H

#include "engine/analysis/AnalysisInputs.h"
#include "engine/search/ScenarioMaker.h"

namespace smemlint {

/// Adds to each witness the inputs that only the guards on the way to the
/// launch test. Drops all \p Findings if no inputs pass those.
void completeWitnesses(ScenarioMaker &Maker, std::vector<Finding> &Findings);

/// The findings of the one launch of an exploration.
using LaunchChecker = llvm::function_ref<std::vector<Finding>(Exploration &)>;

/// Runs the entry of \p Host again for each definite finding, with numbers for
/// its parameters. Loops and calls that were only approximated are then exact.
/// A finding that \p Check does not find again becomes possible.
void replayWitnesses(const AnalysisInputs &In, const Exploration &Host,
                     std::vector<Finding> &Findings, LaunchChecker Check);

} // namespace smemlint

#endif
