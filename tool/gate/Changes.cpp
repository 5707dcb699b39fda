#include "tool/gate/Changes.h"
#include "tool/base/Failure.h"
#include "tool/base/Paths.h"
#include "tool/base/Process.h"
#include "llvm/ADT/StringExtras.h"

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

Expected<std::set<std::string>> changedSince(StringRef Revision,
                                             StringRef Folder) {
  Expected<std::string> Top = git(Folder, {"rev-parse", "--show-toplevel"});
  if (!Top)
    return Top.takeError();
  StringRef Root = StringRef(*Top).rtrim('\n');
  Expected<std::string> Changed =
      git(Root, {"diff", "--name-only", "--no-renames", "--no-relative", "-z",
                 "--end-of-options", Revision, "--"});
  if (!Changed)
    return Changed.takeError();
  Expected<std::string> Untracked =
      git(Root, {"ls-files", "--others", "--exclude-standard", "-z"});
  if (!Untracked)
    return Untracked.takeError();

  std::string Names = *Changed + *Untracked;
  std::set<std::string> Paths;
  for (StringRef Name : split(Names, '\0'))
    if (!Name.empty())
      Paths.insert(resolvePath(Root, Name));
  return Paths;
}

} // namespace smemlint
