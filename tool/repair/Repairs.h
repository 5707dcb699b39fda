// Finds repairs for findings, and keeps only those that a second analysis
// bears out: the finding is gone, none is new, and no less is analysed.

#ifndef SMEMLINT_TOOL_REPAIR_REPAIRS_H
#define SMEMLINT_TOOL_REPAIR_REPAIRS_H

#include "tool/pipeline/ParsedUnit.h"

namespace smemlint {

/// What the findings came from.
struct RepairContext {
  llvm::ArrayRef<ParsedUnit> Units;
  SourceFiles::Overlay Unsaved;
  /// As ParseRequest::PrecompiledDirectory. Without it, repairs are slow.
  std::string PrecompiledFolder;
};

/// Sets Repair on each finding that has one. Each repair is of the text as it
/// is now, and is validated alone. This runs Clang in the calling thread;
/// Engine::repair does the same in workers and through the cache.
void attachRepairs(const RepairContext &Context,
                   llvm::MutableArrayRef<Finding> Findings);

/// The same, for findings in the one unit that \p Request describes.
void attachRepairs(const ParseRequest &Request,
                   llvm::MutableArrayRef<Finding> Findings);

/// The units on which the repair of \p Found can depend.
std::vector<const ParsedUnit *> unitsAround(llvm::ArrayRef<ParsedUnit> Units,
                                            const Finding &Found);

} // namespace smemlint

#endif
