// Finds an installed CUDA toolkit. Only its headers are used; nothing in it is
// ever run.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_TOOLKIT_H
#define SMEMLINT_ENGINE_CLANG_PARSE_TOOLKIT_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace smemlint {

/// Returns a toolkit's root folder, or an empty string if there is none.
///
/// \p Hint is a root folder or the path of an nvcc, and if it is given, nothing
/// else is tried. Otherwise the environment is searched, then the usual places.
std::string findToolkit(llvm::StringRef Hint = "");

/// The folder of the runtime's headers; empty if \p Root is no toolkit.
std::string toolkitIncludeDirectory(llvm::StringRef Root);

/// Whether \p Directory itself holds the runtime's and the compiler's headers.
bool holdsToolkitHeaders(llvm::StringRef Directory);

/// 12040 for CUDA 12.4; 0 if \p Root is no toolkit.
unsigned toolkitVersion(llvm::StringRef Root);

} // namespace smemlint

#endif
