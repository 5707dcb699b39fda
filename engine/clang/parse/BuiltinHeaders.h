// The headers of engine/clang/parse/headers, compiled in and served from
// memory.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_BUILTINHEADERS_H
#define SMEMLINT_ENGINE_CLANG_PARSE_BUILTINHEADERS_H

#include "llvm/ADT/StringRef.h"

namespace llvm::vfs {
class InMemoryFileSystem;
} // namespace llvm::vfs

namespace smemlint {

/// Where the headers seem to be. Nothing below it is on disk.
inline constexpr llvm::StringLiteral BuiltinRoot = "/smemlint-builtin/";

void addBuiltinHeaders(llvm::vfs::InMemoryFileSystem &Files);

} // namespace smemlint

#endif
