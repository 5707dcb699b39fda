// Names for the single faults behind findings, which outlast moved lines, a new
// layout, other witnesses, and any change in how faults merge into findings.

#ifndef SMEMLINT_TOOL_GATE_FAULTPRINTS_H
#define SMEMLINT_TOOL_GATE_FAULTPRINTS_H

#include "engine/finding/Finding.h"
#include "tool/base/SourceFiles.h"

namespace smemlint {

/// One fault: a site, in one kernel, and in one launch if that is at fault too.
struct FaultPrint {
  /// A digest of the check, the kernel, the array, and the files and tokens of
  /// the accesses and of the launch. A launch's numbers are left out.
  std::string Identity;
  /// A digest of the calls on the way, and of the launch with its numbers. It
  /// only says which of several faults with one Identity are the old ones.
  std::string Context;
  bool IsPossible = false;

  /// The occurrences that have it, and its site in each.
  std::vector<std::pair<const Finding *, FaultSite>> Holders;
};

/// Each fault of \p Findings once, in their order. Files are named from \p
/// Root.
std::vector<FaultPrint> faultPrints(llvm::ArrayRef<Finding> Findings,
                                    llvm::StringRef Root, SourceFiles &Sources);

} // namespace smemlint

#endif
