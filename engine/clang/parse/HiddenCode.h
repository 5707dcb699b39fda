// Finds the kernels, and the shared-memory code of kernels, that the
// preprocessor kept from a parse.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_HIDDENCODE_H
#define SMEMLINT_ENGINE_CLANG_PARSE_HIDDENCODE_H

#include "engine/clang/parse/WayIn.h"

namespace smemlint {

/// Adds to the Gaps.Hidden of \p Result, whose kernels have been lowered. Where
/// no architecture was named, it also adds to Gaps.OtherArchs those that the
/// code needs.
void findHiddenCode(const ParseRequest &Request, const ParsedFile &File,
                    const ProjectText &Text, WayIn &Ways, ParseResult &Result);

} // namespace smemlint

#endif
