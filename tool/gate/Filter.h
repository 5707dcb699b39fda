// Decides which findings are shown.

#ifndef SMEMLINT_TOOL_GATE_FILTER_H
#define SMEMLINT_TOOL_GATE_FILTER_H

#include "tool/base/SourceFiles.h"
#include "tool/config/Configuration.h"
#include "tool/gate/Report.h"
#include <set>

namespace smemlint {

/// Applies exclusions, check switches, severities and NOLINT comments, and
/// drops what lies wholly in \p ContextFiles.
void filterReport(Report &Whole, Configuration &Config,
                  const std::set<std::string> &ContextFiles,
                  SourceFiles &Sources);

} // namespace smemlint

#endif
