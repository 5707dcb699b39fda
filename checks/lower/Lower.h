// Lowers a parsed translation unit to the IR.

#ifndef SMEMLINT_CHECKS_LOWER_LOWER_H
#define SMEMLINT_CHECKS_LOWER_LOWER_H

#include "checks/ir/IR.h"
#include "clang/Basic/SourceLocation.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace smemlint {

/// An error that Clang recovered from, perhaps by dropping code.
struct RecoveredError {
  /// The error's place, then each point of instantiation that led to it.
  std::vector<clang::SourceLocation> Places;
  std::string Message;
};

/// Lowers the project's kernels and host functions, and what they reach. Code
/// touched by \p Errors becomes Unmodelled. The caller fills in the unit's path
/// and architectures.
ir::Unit lower(clang::ASTContext &Context,
               llvm::ArrayRef<RecoveredError> Errors);

} // namespace smemlint

#endif
