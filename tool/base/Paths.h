// Paths are absolute everywhere inside the tool, and relative only in output.

#ifndef SMEMLINT_TOOL_BASE_PATHS_H
#define SMEMLINT_TOOL_BASE_PATHS_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace smemlint {

/// With symbolic links resolved.
std::string workingDirectory();

/// \p Path as seen from the absolute \p Folder, with no `.` or `..` left.
std::string joinPath(llvm::StringRef Folder, llvm::StringRef Path);

/// Like joinPath, but resolves links in the folders that exist. A link to a
/// file stays, because a compiler looks for its includes beside the link.
std::string resolvePath(llvm::StringRef Folder, llvm::StringRef Path);

/// With every link resolved, a last one too; unchanged if it leads nowhere.
std::string realPath(llvm::StringRef Path);

/// Whether \p Path is \p Folder or lies below it.
bool isWithin(llvm::StringRef Folder, llvm::StringRef Path);

/// The deepest folder that holds both paths.
llvm::StringRef commonFolder(llvm::StringRef First, llvm::StringRef Second);

/// The way from \p Folder to \p Path, with `..` where needed.
std::string relativePath(llvm::StringRef Folder, llvm::StringRef Path);

/// Relative for a path within \p Folder, and absolute for any other.
std::string displayPath(llvm::StringRef Folder, llvm::StringRef Path);

} // namespace smemlint

#endif
