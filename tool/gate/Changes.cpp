#include "tool/gate/Changes.h"
#include "tool/base/Failure.h"
#include "tool/base/Paths.h"
#include "tool/base/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace smemlint {
namespace {

Expected<std::string> git(StringRef Folder, ArrayRef<StringRef> Words) {
  // A checkout's own configuration could name a monitor program to run.
  std::vector<StringRef> Command = {"git", "-C", Folder, "-c",
                                    "core.fsmonitor=false"};
  append_range(Command, Words);
  Expected<ProcessResult> Run = runProcess(Command);
  if (!Run)
    return Run.takeError();
  if (Run->Status != 0)
    return failure("git: " + StringRef(Run->Errors).split('\n').first);
  return std::move(Run->Output);
}

} // namespace

Expected<Changes> Changes::since(StringRef Revision, StringRef Folder) {
  Expected<std::string> Top = git(Folder, {"rev-parse", "--show-toplevel"});
  if (!Top)
    return Top.takeError();
  StringRef Root = StringRef(*Top).rtrim('\n');
  Expected<std::string> Changed =
      git(Root, {"diff", "--name-only", "--no-renames", "--no-relative",
                 "--ignore-submodules=none", "-z", "--end-of-options", Revision,
                 "--"});
  if (!Changed)
    return Changed.takeError();
  Expected<std::string> Untracked =
      git(Root, {"ls-files", "--others", "--exclude-standard", "-z"});
  if (!Untracked)
    return Untracked.takeError();

  std::string Names = *Changed + *Untracked;
  Changes Found;
  for (StringRef Name : split(Names, '\0')) {
    if (Name.empty())
      continue;
    std::string Path = resolvePath(Root, Name);
    Found.Paths.insert(Path);
    if (!sys::fs::exists(Path))
      Found.DeletedNames.insert(sys::path::filename(Path));
  }
  return Found;
}

bool Changes::includes(StringRef Path) {
  auto IsBelowChange = [&](StringRef Name) {
    while (!Name.empty() && !Paths.contains(Name))
      Name = sys::path::parent_path(Name);
    return !Name.empty();
  };
  auto [Entry, IsNew] = Answers.try_emplace(Path);
  if (IsNew)
    Entry->second =
        IsBelowChange(resolvePath("/", Path)) || IsBelowChange(realPath(Path));
  return Entry->second;
}

bool Changes::hasDeletedNamesakeOf(StringRef Path) const {
  return DeletedNames.contains(sys::path::filename(Path));
}

} // namespace smemlint
