// The text of source files, read once each.

#ifndef SMEMLINT_TOOL_BASE_SOURCEFILES_H
#define SMEMLINT_TOOL_BASE_SOURCEFILES_H

#include "llvm/ADT/StringMap.h"
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace smemlint {

/// Both count from 1, and the column counts bytes.
struct LineAndColumn {
  unsigned Line, Column;
};

class SourceFiles {
public:
  /// Text to use in place of files on disk, by absolute path.
  using Overlay = std::map<std::string, std::string>;

  explicit SourceFiles(Overlay Unsaved = {}) : Unsaved(std::move(Unsaved)) {}

  const Overlay &overlay() const { return Unsaved; }
  /// Lives as long as this object, and has a NUL after it; nothing for a file
  /// that cannot be read.
  std::optional<llvm::StringRef> text(llvm::StringRef Path);
  /// Without their line ends, and counted as Clang counts them.
  const std::vector<llvm::StringRef> &lines(llvm::StringRef Path);
  /// Counts from 1; empty if there is no such line.
  llvm::StringRef line(llvm::StringRef Path, unsigned Number);
  /// Nothing for a place outside the file, or past the end of its line.
  std::optional<unsigned> offsetOf(llvm::StringRef Path, LineAndColumn Where);
  /// The reverse of offsetOf.
  LineAndColumn locate(llvm::StringRef Path, unsigned Offset);

private:
  Overlay Unsaved;
  llvm::StringMap<std::optional<std::string>> Texts;
  llvm::StringMap<std::vector<llvm::StringRef>> Lines;
};

} // namespace smemlint

#endif
