// Decides whether a run analysed enough to pass.

#ifndef SMEMLINT_TOOL_GATE_COVERAGEGATE_H
#define SMEMLINT_TOOL_GATE_COVERAGEGATE_H

#include "tool/config/Configuration.h"
#include "tool/gate/KnownGaps.h"

namespace smemlint {

/// Why \p Filtered must not pass: it analysed no kernel although
/// \p IsWholeProject, or it has gaps where `fail-on-unanalysed` is set. Gaps
/// that are \p Known, which may be null, count for neither.
std::vector<Note> judgeCoverage(const Report &Filtered, Configuration &Config,
                                const KnownGaps *Known, bool IsWholeProject);

} // namespace smemlint

#endif
