// A merged finding as the list of its occurrences: itself, then those that were
// merged into it.

#ifndef SMEMLINT_ENGINE_FINDING_OCCURRENCES_H
#define SMEMLINT_ENGINE_FINDING_OCCURRENCES_H

#include "engine/finding/Finding.h"
#include "llvm/ADT/StringRef.h"

namespace smemlint {

std::vector<const Finding *> occurrencesOf(llvm::ArrayRef<Finding> Findings);

/// Takes \p Found apart, into findings that have no merged ones.
std::vector<Finding> splitOccurrences(Finding Found);
/// The reverse. The first speaks for the rest, so there must be one.
Finding joinOccurrences(std::vector<Finding> Occurrences);

/// The kernel's name without template arguments, since which instantiation
/// serves as the witness may change with any launch.
llvm::StringRef kernelOf(const Finding &Found);

/// The launch, if that is a part of the fault: one launch may overrun an array
/// while another does not. Nowhere for a fault of the kernel alone.
SourceSpan launchAtFault(const Finding &Found);

/// Whether both are in one kernel, and in one launch where that matters.
bool isSameUse(const Finding &A, const Finding &B);

/// Finding::Sites, or else the one site that its place and notes give.
std::vector<FaultSite> sitesOf(const Finding &Found);

} // namespace smemlint

#endif
