// Finds the functions that only dead code names. Lowering leaves such code
// out, so they would seem to have no caller, and be taken for entries.

#ifndef SMEMLINT_ENGINE_CLANG_LOWER_DEADCALLS_H
#define SMEMLINT_ENGINE_CLANG_LOWER_DEADCALLS_H

#include <vector>

namespace clang {
class ASTContext;
class FunctionDecl;
} // namespace clang

namespace smemlint::lowering {

/// Removes from \p Roots the static functions and implicit instantiations that
/// are named only after a `return`, under a constant test that fails, or by
/// others like them:
///
///   if (Length <= 1024) inOneBlock<Length>(values);
void dropDeadFunctions(clang::ASTContext &Context,
                       std::vector<const clang::FunctionDecl *> &Roots);

} // namespace smemlint::lowering

#endif
