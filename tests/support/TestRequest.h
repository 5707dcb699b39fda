// Lets a test parse a string.

#ifndef SMEMLINT_TESTS_SUPPORT_TESTREQUEST_H
#define SMEMLINT_TESTS_SUPPORT_TESTREQUEST_H

#include "engine/clang/parse/Parse.h"

namespace smemlint {

/// A request, for parse() or runFrontend(), that reads \p Source as the file
/// /test/NAME. It uses the machine's toolkit, if any, and precompiled headers
/// in the build folder.
ParseRequest testRequest(llvm::StringRef Source,
                         llvm::StringRef Name = "test.cu");

} // namespace smemlint

#endif
