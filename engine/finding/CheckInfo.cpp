#include "engine/finding/CheckInfo.h"
#include "llvm/Support/ErrorHandling.h"

namespace smemlint {
namespace {

struct CheckRow {
  llvm::StringLiteral Name;
  Severity Level;
  llvm::StringLiteral Summary;
};

constexpr CheckRow Rows[] = {
#define CHECK(Id, Name, Level, Summary) {Name, Severity::Level, Summary},
#include "engine/finding/Checks.def"
};

const CheckRow &row(Check Id) { return Rows[static_cast<size_t>(Id)]; }

} // namespace

llvm::StringRef checkName(Check Id) { return row(Id).Name; }
llvm::StringRef checkSummary(Check Id) { return row(Id).Summary; }
Severity defaultSeverity(Check Id) { return row(Id).Level; }

std::optional<Check> findCheck(llvm::StringRef Name) {
  for (Check Id : AllChecks)
    if (checkName(Id) == Name)
      return Id;
  return std::nullopt;
}

llvm::StringRef severityName(Severity Level) {
  constexpr llvm::StringLiteral Names[] = {"note", "warning", "error"};
  return Names[static_cast<size_t>(Level)];
}

std::optional<Severity> findSeverity(llvm::StringRef Name) {
  for (Severity Level : {Severity::Note, Severity::Warning, Severity::Error})
    if (severityName(Level) == Name)
      return Level;
  return std::nullopt;
}

llvm::StringRef roleName(Role Why) {
  switch (Why) {
  case Role::Access:
    return "access";
  case Role::OtherAccess:
    return "other-access";
  case Role::Call:
    return "call";
  case Role::OtherCall:
    return "other-call";
  case Role::Launch:
    return "launch";
  case Role::Size:
    return "size";
  case Role::OptIn:
    return "opt-in";
  case Role::Carve:
    return "carve";
  case Role::Declaration:
    return "declaration";
  case Role::Branch:
    return "branch";
  case Role::Detail:
    return "detail";
  }
  llvm_unreachable("every role has a name");
}

} // namespace smemlint
