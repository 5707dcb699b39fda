// Reading and writing whole files, with errors that name the file.

#ifndef SMEMLINT_TOOL_BASE_FILES_H
#define SMEMLINT_TOOL_BASE_FILES_H

#include "llvm/Support/Error.h"
#include <string>

namespace smemlint {

/// Refuses anything but a regular file, since a pipe or device may never end.
llvm::Expected<std::string> readFile(llvm::StringRef Path);

/// It exists, and this user may not write it or its mode says that nobody
/// should. The second holds for root too.
bool isReadOnly(llvm::StringRef Path);

/// Replaces all of the text or none, even on Ctrl-C. An existing file keeps its
/// mode, owner and hard links, and a read-only one is refused. A symbolic link
/// is followed, and a device is written directly.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

/// A private folder that is removed with this object.
class TemporaryFolder {
public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder &) = delete;
  TemporaryFolder &operator=(const TemporaryFolder &) = delete;

  /// Empty if none could be made.
  const std::string &path() const { return Path; }

private:
  std::string Path;
};

} // namespace smemlint

#endif
