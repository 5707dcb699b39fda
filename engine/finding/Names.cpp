#include "engine/finding/Names.h"
#include "llvm/Support/ErrorHandling.h"

namespace smemlint {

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
