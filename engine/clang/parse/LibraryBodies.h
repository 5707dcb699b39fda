// Which function bodies are worth parsing.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_LIBRARYBODIES_H
#define SMEMLINT_ENGINE_CLANG_PARSE_LIBRARYBODIES_H

namespace clang {
class Decl;
} // namespace clang

namespace smemlint {

/// Whether \p Function is library code that lowering never executes. Skipping
/// a body also spares every template that it would have instantiated.
bool isBodyUnneeded(const clang::Decl &Function);

} // namespace smemlint

#endif
