// The settings that hold for each file: those of the nearest .smemlint.yaml
// above it, overridden by the command line.

#ifndef SMEMLINT_TOOL_CONFIG_CONFIGURATION_H
#define SMEMLINT_TOOL_CONFIG_CONFIGURATION_H

#include "tool/config/ConfigFile.h"
#include "llvm/ADT/StringMap.h"

namespace smemlint {

/// Reads configuration files as they are needed. A broken one counts as empty
/// until takeError is asked, so that callers need not check every look-up.
class Configuration {
public:
  explicit Configuration(Settings CommandLine)
      : CommandLine(std::move(CommandLine)) {}

  const Settings &settingsFor(llvm::StringRef File);
  /// Whether any configuration file above \p Path excludes it.
  bool isExcluded(llvm::StringRef Path);
  /// The paths of the configuration files read so far.
  const std::vector<std::string> &filesRead() const { return FilesRead; }
  /// The first error in the files read so far.
  llvm::Error takeError();

private:
  struct Loaded {
    ConfigFile File;
    Settings Effective;
  };
  const std::optional<Loaded> &load(llvm::StringRef Folder);

  Settings CommandLine;
  llvm::StringMap<std::optional<Loaded>> Folders;
  std::vector<std::string> FilesRead;
  std::string FirstError;
};

} // namespace smemlint

#endif
