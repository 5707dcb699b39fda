// Decides which findings are shown, and what they mean for the exit code.

#ifndef SMEMLINT_TOOL_GATE_FILTER_H
#define SMEMLINT_TOOL_GATE_FILTER_H

#include "tool/base/SourceFiles.h"
#include "tool/config/Configuration.h"
#include "tool/gate/Report.h"
#include <set>

namespace smemlint {

/// Applies exclusions, check switches, severities and NOLINT comments, and
/// drops what lies wholly in \p Borrowed files.
void filterReport(Report &Whole, Configuration &Config,
                  const std::set<std::string> &Borrowed, SourceFiles &Sources);

enum class ExitCode : uint8_t { Clean = 0, Findings = 1, Trouble = 2 };

ExitCode judge(const Report &Whole, Configuration &Config);

} // namespace smemlint

#endif
