// The characters of a name, for code that scans source text without Clang.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_NAMES_H
#define SMEMLINT_ENGINE_CLANG_PARSE_NAMES_H

#include "llvm/ADT/StringExtras.h"

namespace smemlint {

inline bool isNamePart(char C) { return llvm::isAlnum(C) || C == '_'; }

} // namespace smemlint

#endif
