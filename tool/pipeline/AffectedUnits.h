// Picks the units that --changed-since analyses, by what their parse read.

#ifndef SMEMLINT_TOOL_PIPELINE_AFFECTEDUNITS_H
#define SMEMLINT_TOOL_PIPELINE_AFFECTEDUNITS_H

#include "tool/gate/Changes.h"
#include "tool/project/ParsedUnit.h"

namespace smemlint {

/// Keeps the units that read a changed file or lie below a changed
/// configuration, and those that they call or are called by.
void keepAffected(std::vector<ParsedUnit> &Units, Changes &Changed);

} // namespace smemlint

#endif
