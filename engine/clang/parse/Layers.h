// Chooses the precompiled headers that a file starts from. Each is a header of
// headers/prelude, compiled on top of the ones before it.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_LAYERS_H
#define SMEMLINT_ENGINE_CLANG_PARSE_LAYERS_H

#include "engine/clang/parse/Dialect.h"
#include "engine/clang/parse/SourceSurvey.h"

namespace smemlint {

/// What nvcc itself includes. A CUDA file always starts from it.
inline constexpr llvm::StringLiteral NvccLayer = "nvcc";

/// The libraries that the file is likely to include anyway, in order.
std::vector<llvm::StringRef> libraryLayers(const SourceSurvey &Survey,
                                           Language Kind);

} // namespace smemlint

#endif
