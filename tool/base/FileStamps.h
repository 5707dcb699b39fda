// Tells whether files are still as they were at one moment.

#ifndef SMEMLINT_TOOL_BASE_FILESTAMPS_H
#define SMEMLINT_TOOL_BASE_FILESTAMPS_H

#include <cstdint>
#include <map>
#include <string>

namespace smemlint {

/// The moment is that of its construction, so make it before reading the files.
class FileStamps {
public:
  FileStamps();

  /// Whether \p Path was written, made or replaced since the moment.
  bool isNewer(const std::string &Path) const;

  /// \p Path need not exist.
  void note(const std::string &Path);
  /// Whether no noted file is newer, gone, or another file now.
  bool areCurrent() const;

private:
  int64_t StartNanoseconds;
  /// 0 for a file that is absent.
  std::map<std::string, uint64_t> Inodes;
};

} // namespace smemlint

#endif
