// Finds repairs for findings, and keeps only those that a second analysis
// bears out: the finding is gone, none is new, and no less is analysed.

#ifndef SMEMLINT_TOOL_REPAIR_REPAIRS_H
#define SMEMLINT_TOOL_REPAIR_REPAIRS_H

#include "tool/project/ParsedUnit.h"

namespace smemlint {

/// What the findings came from.
struct RepairContext {
  llvm::ArrayRef<ParsedUnit> Units;
  SourceFiles::Overlay Unsaved;
  /// As ParseRequest::PrecompiledDirectory. Without it, repairs are slow.
  std::string PrecompiledFolder;
};

/// The repair is of the text as it is now, and is validated alone. This runs
/// Clang in the calling thread; StageRunner::repair calls it in workers.
std::optional<Fix> findRepair(const RepairContext &Context,
                              const Finding &Found);

/// The units on which the repair of \p Found can depend.
std::vector<const ParsedUnit *> unitsAround(llvm::ArrayRef<ParsedUnit> Units,
                                            const Finding &Found);

} // namespace smemlint

#endif
