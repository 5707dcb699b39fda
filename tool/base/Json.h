// JSON from and for files that may hold anything.

#ifndef SMEMLINT_TOOL_BASE_JSON_H
#define SMEMLINT_TOOL_BASE_JSON_H

#include "llvm/Support/JSON.h"

namespace smemlint {

/// Accepts a byte order mark, and refuses nesting that would exhaust the stack.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

/// Indented, with sorted keys and a final line end.
std::string printJson(const llvm::json::Value &Root);

/// \p Text with each byte that is not UTF-8 replaced by U+FFFD.
std::string validUtf8(llvm::StringRef Text);

} // namespace smemlint

#endif
