// The command with which Clang's own tools read a file as smemlint does.

#ifndef SMEMLINT_TOOL_PROJECT_CLANGCOMMAND_H
#define SMEMLINT_TOOL_PROJECT_CLANGCOMMAND_H

#include "engine/clang/parse/Parse.h"

namespace smemlint {

/// Part of the path of every exported header.
inline constexpr llvm::StringLiteral ExportedHeadersMark = "/smemlint-headers-";
/// A command defines this as the architectures that the project names, which
/// its --cuda-gpu-arch does not tell.
inline constexpr llvm::StringLiteral ArchsMacro = "SMEMLINT_ARCHS";

/// Puts the built-in headers on disk below \p CacheFolder, and returns their
/// folder.
llvm::Expected<std::string> exportBuiltinHeaders(llvm::StringRef CacheFolder);

/// The file is its last word.
llvm::Expected<std::vector<std::string>>
clangCommand(const ParseRequest &Request, llvm::StringRef ExportedHeaders);

} // namespace smemlint

#endif
