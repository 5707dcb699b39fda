// The flags of the file that clang-tidy is reading, in smemlint's terms.

#ifndef SMEMLINT_TOOL_TIDY_TIDYFLAGS_H
#define SMEMLINT_TOOL_TIDY_TIDYFLAGS_H

#include "tool/config/CompilerFlags.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace smemlint {

/// A module is not shown the compile command, so this works back from what the
/// command did. The toolkit is "none" for the built-in declarations.
llvm::Expected<CompilerFlags> flagsOf(const clang::Preprocessor &Reader);

} // namespace smemlint

#endif
