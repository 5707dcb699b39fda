// Leaves one finding for each faulty piece of code, however many scenarios,
// instantiations, launches and kernels show it.

#ifndef SMEMLINT_ENGINE_VERDICT_MERGING_H
#define SMEMLINT_ENGINE_VERDICT_MERGING_H

#include "engine/check/Check.h"

namespace smemlint {

/// Merges the findings that repeat or yield to another at their place, and
/// sorts the rest by place.
std::vector<Finding> joinByPlace(std::vector<Finding> All, CheckList Checks);

/// The same, and also merges findings at different places if one of them speaks
/// for the other's place too.
std::vector<Finding> distinctFindings(std::vector<Finding> All,
                                      CheckList Checks);

} // namespace smemlint

#endif
