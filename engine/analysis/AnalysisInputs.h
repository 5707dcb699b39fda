// What the parts of an analysis are handed.

#ifndef SMEMLINT_ENGINE_ANALYSIS_ANALYSISINPUTS_H
#define SMEMLINT_ENGINE_ANALYSIS_ANALYSISINPUTS_H

#include "engine/analysis/Analysis.h"
#include "engine/host/Exploration.h"

namespace smemlint {

struct AnalysisInputs {
  const Program &Linked;
  CheckList Checks;
  const AnalysisOptions &Options;
};

struct FoundLaunch {
  const Exploration *Host;
  const HostLaunch *Launch;
};

} // namespace smemlint

#endif
