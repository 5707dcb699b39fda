// nvcc joins the __host__ and __device__ of a function's declarations, where
// Clang takes declarations that differ in them for different functions.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_EXECUTIONSPACES_H
#define SMEMLINT_ENGINE_CLANG_PARSE_EXECUTIONSPACES_H

#include "engine/clang/parse/Insertions.h"

namespace clang {
class Sema;
} // namespace clang

namespace smemlint {

/// Makes each declaration of such a function `__host__ __device__`.
void joinExecutionSpaces(clang::Sema &Analysis, Insertions &To);

} // namespace smemlint

#endif
