// The contents of one .smemlint.yaml.

#ifndef SMEMLINT_TOOL_CONFIG_CONFIGFILE_H
#define SMEMLINT_TOOL_CONFIG_CONFIGFILE_H

#include "tool/config/Settings.h"

namespace smemlint {

/// A folder may have one of these.
constexpr llvm::StringLiteral ConfigFileNames[] = {".smemlint.yaml",
                                                   ".smemlint.yml"};

struct ConfigFile {
  Settings Values;
  /// Globs for paths relative to the file's folder.
  std::vector<std::string> Excludes;

  bool excludes(llvm::StringRef RelativePath) const;
};

/// \p Path is absolute. Errors name the line and column.
llvm::Expected<ConfigFile> parseConfigFile(llvm::StringRef Text,
                                           llvm::StringRef Path);

} // namespace smemlint

#endif
