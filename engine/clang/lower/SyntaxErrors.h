// Tells which functions Clang may have misread.

#ifndef SMEMLINT_ENGINE_CLANG_LOWER_SYNTAXERRORS_H
#define SMEMLINT_ENGINE_CLANG_LOWER_SYNTAXERRORS_H

#include "engine/clang/lower/Lower.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace smemlint::lowering {

/// Past a syntax error Clang guesses, and may leave no trace of what it skips:
///
///   int x = 1
///   __syncthreads();
///
/// Returns the first error in the body of \p FD if it is of that sort, and not
/// the result of an unknown name. A brace too many, which ends the body early,
/// counts too.
const RecoveredError *syntaxErrorIn(const clang::FunctionDecl *FD,
                                    llvm::ArrayRef<RecoveredError> Errors);

} // namespace smemlint::lowering

#endif
