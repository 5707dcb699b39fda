// The names, severities and summaries of the checks in Checks.def.

#ifndef SMEMLINT_ENGINE_FINDING_CHECKINFO_H
#define SMEMLINT_ENGINE_FINDING_CHECKINFO_H

#include "engine/finding/Finding.h"
#include "llvm/ADT/StringRef.h"

namespace smemlint {

/// In the order of Checks.def, so a check's value is its index.
inline constexpr Check AllChecks[] = {
#define CHECK(Id, Name, Severity, Summary) Check::Id,
#include "engine/finding/Checks.def"
};

llvm::StringRef checkName(Check Id);
/// One line, with no full stop.
llvm::StringRef checkSummary(Check Id);
/// The severity of the check's definite findings.
Severity defaultSeverity(Check Id);
std::optional<Check> findCheck(llvm::StringRef Name);

/// "note", "warning" or "error".
llvm::StringRef severityName(Severity Level);
std::optional<Severity> findSeverity(llvm::StringRef Name);

/// In lower case with hyphens: "other-access".
llvm::StringRef roleName(Role Why);

} // namespace smemlint

#endif
