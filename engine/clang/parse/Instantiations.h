// Instantiates templates that the project's own code does not.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_INSTANTIATIONS_H
#define SMEMLINT_ENGINE_CLANG_PARSE_INSTANTIATIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace clang {
class ASTContext;
class Sema;
} // namespace clang

namespace smemlint {

/// Instantiates each kernel template that has a default for every parameter and
/// no instantiation. The unit must have been parsed to its end.
void instantiateWithDefaults(clang::Sema &Analysis);

/// The name that #line gives to the text below.
constexpr llvm::StringLiteral InstantiationsFile = "<instantiate>";

/// Text for the end of the main file that instantiates those of \p Wanted, such
/// as "reduce<float, 256>", whose templates the project declares in this unit.
std::string instantiationsText(clang::ASTContext &Context,
                               llvm::ArrayRef<std::string> Wanted);

} // namespace smemlint

#endif
