#include "tool/verify/BundleFolder.h"
#include "runtime-verify/Bundle.h"
#include "tool/base/Failure.h"
#include "tool/base/Files.h"
#include "tool/base/InterruptGuard.h"
#include "tool/base/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace smemlint {
namespace {

Error cannotWrite(StringRef Path, std::error_code Cause) {
  return failure("cannot write '" + Path + "': " + Cause.message());
}

Error writeAll(StringRef Folder, const verify::FileTexts &Files) {
  for (const auto &[Name, Text] : Files) {
    std::string Path = joinPath(Folder, Name);
    if (std::error_code Cause =
            sys::fs::create_directories(sys::path::parent_path(Path)))
      return cannotWrite(Path, Cause);
    if (Error Failed = writeFile(Path, Text))
      return Failed;
  }
  std::string Script = joinPath(Folder, verify::RunScript);
  std::error_code Cause = sys::fs::setPermissions(
      Script, sys::fs::perms(sys::fs::all_all & ~sys::fs::getUmask()));
  return Cause ? cannotWrite(Script, Cause) : Error::success();
}

} // namespace

Error checkBundleTarget(StringRef Folder) {
  std::error_code Cause;
  sys::fs::directory_iterator First(Folder, Cause);
  if (Cause && Cause != std::errc::no_such_file_or_directory)
    return cannotWrite(Folder, Cause);
  if (!Cause && First != sys::fs::directory_iterator())
    return failure("'" + Folder + "' is not empty; remove it or name another");
  return Error::success();
}

Error writeBundle(StringRef Folder, const verify::FileTexts &Files) {
  InterruptGuard Guard;
  std::string Partial =
      (Folder + ".partial-" + Twine(sys::Process::getProcessId())).str();
  Error Failed = writeAll(Partial, Files);
  if (!Failed)
    if (std::error_code Cause = sys::fs::rename(Partial, Folder))
      Failed = cannotWrite(Folder, Cause);
  if (Failed)
    std::ignore = sys::fs::remove_directories(Partial);
  return Failed;
}

Error runBundle(StringRef Folder, ArrayRef<std::string> Options) {
  // Through sh, since a temporary folder may not allow programs to be run.
  std::string Script = joinPath(Folder, verify::RunScript), Problem;
  SmallVector<StringRef> Command = {"/bin/sh", Script};
  append_range(Command, Options);
  sys::ExecuteAndWait(Command.front(), Command, std::nullopt,
                      {StringRef(), StringRef(), std::nullopt}, 0, 0, &Problem);
  if (!sys::fs::exists(joinPath(Folder, runner::ResultsFile)))
    return failure("the GPU run gave no results" +
                   (Problem.empty() ? "" : ": " + Problem));
  return Error::success();
}

} // namespace smemlint
