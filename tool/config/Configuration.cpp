#include "tool/config/Configuration.h"
#include "tool/base/Failure.h"
#include "tool/base/Files.h"
#include "tool/base/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using llvm::sys::path::parent_path;

namespace smemlint {

/// \p Paths are the configuration files of one folder.
static Expected<ConfigFile> readConfigFile(ArrayRef<std::string> Paths) {
  if (Paths.size() > 1)
    return failure("both '" + Paths[0] + "' and '" + Paths[1] +
                   "' exist; keep one");
  Expected<std::string> Text = readFile(Paths.front());
  return Text ? parseConfigFile(*Text, Paths.front()) : Text.takeError();
}

const std::optional<Configuration::Loaded> &
Configuration::load(StringRef Folder) {
  auto [Entry, IsNew] = Folders.try_emplace(Folder);
  if (!IsNew)
    return Entry->second;
  std::vector<std::string> Paths;
  for (StringRef Name : ConfigFileNames)
    if (std::string Path = joinPath(Folder, Name); sys::fs::exists(Path))
      Paths.push_back(std::move(Path));
  if (Paths.empty())
    return Entry->second;

  append_range(FilesRead, Paths);
  Expected<ConfigFile> File = readConfigFile(Paths);
  if (File) {
    Entry->second = Loaded{*File, File->Values};
    Entry->second->Effective.overrideWith(CommandLine);
  } else if (std::string Message = toString(File.takeError());
             FirstError.empty()) {
    FirstError = std::move(Message);
  }
  return Entry->second;
}

const Settings &Configuration::settingsFor(StringRef File) {
  for (StringRef Folder = parent_path(File); !Folder.empty();
       Folder = parent_path(Folder))
    if (const std::optional<Loaded> &Config = load(Folder))
      return Config->Effective;
  return CommandLine;
}

bool Configuration::isExcluded(StringRef Path) {
  // Outermost first, so that nothing inside an excluded folder is read.
  for (size_t Slash = Path.find('/'); Slash != StringRef::npos;
       Slash = Path.find('/', Slash + 1)) {
    const std::optional<Loaded> &Config =
        load(Path.take_front(std::max<size_t>(Slash, 1)));
    if (Config && Config->File.excludes(Path.drop_front(Slash + 1)))
      return true;
  }
  return false;
}

Error Configuration::takeError() {
  if (FirstError.empty())
    return Error::success();
  return failure(std::exchange(FirstError, ""));
}

} // namespace smemlint
