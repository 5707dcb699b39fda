// Macros that the project's files and the libraries' must see differently: the
// first are read as nvcc and GCC would, and the second as Clang needs.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_COMPILERMACROS_H
#define SMEMLINT_ENGINE_CLANG_PARSE_COMPILERMACROS_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace smemlint {

void switchCompilerMacros(clang::Preprocessor &PP, bool IsHostPass);

} // namespace smemlint

#endif
