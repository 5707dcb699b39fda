// Judges a patch by the analyses of the code before and after it.

#ifndef SMEMLINT_TOOL_REPAIR_COMPARISON_H
#define SMEMLINT_TOOL_REPAIR_COMPARISON_H

#include "engine/analysis/Analysis.h"
#include "tool/repair/Patch.h"

namespace smemlint {

bool shows(const AnalysisResult &Result, const Finding &Found);

/// \p Found was there and is gone, no fault is new or more certain than it was,
/// and every kernel is analysed as far as before.
bool isRepaired(const Finding &Found, const AnalysisResult &Before,
                const AnalysisResult &After, const Patch &Change);

} // namespace smemlint

#endif
