// Finds the functions that only dead code names. Lowering leaves such code
// out, so they would seem to have no caller, and be taken for entries.

#ifndef SMEMLINT_ENGINE_CLANG_LOWER_DEADCALLS_H
#define SMEMLINT_ENGINE_CLANG_LOWER_DEADCALLS_H

#include "llvm/ADT/ArrayRef.h"
#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace smemlint::lowering {

/// Those of \p Roots that are named only after a `return`, under a constant
/// test that fails, or by others like them:
///
///   if (Length <= 1024) inOneBlock<Length>(values);
std::vector<const clang::FunctionDecl *>
findDeadFunctions(clang::ASTContext &Context,
                  llvm::ArrayRef<const clang::FunctionDecl *> Roots);

} // namespace smemlint::lowering

#endif
