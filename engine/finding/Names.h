// The words that reports and settings use for severities and roles.

#ifndef SMEMLINT_ENGINE_FINDING_NAMES_H
#define SMEMLINT_ENGINE_FINDING_NAMES_H

#include "engine/finding/Finding.h"
#include "llvm/ADT/StringRef.h"

namespace smemlint {

/// "note", "warning" or "error".
llvm::StringRef severityName(Severity Level);
std::optional<Severity> findSeverity(llvm::StringRef Name);

/// In lower case with hyphens: "other-access".
llvm::StringRef roleName(Role Why);

} // namespace smemlint

#endif
