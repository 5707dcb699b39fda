#include "tool/base/Files.h"
#include "tool/base/Failure.h"
#include "tool/base/InterruptGuard.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace smemlint {
namespace {

std::error_code writeAndClose(int Descriptor, StringRef Contents) {
  raw_fd_ostream Out(Descriptor, /*shouldClose=*/false);
  Out << Contents;
  Out.flush();
  std::error_code Written = Out.error();
  Out.clear_error();
  std::error_code Closed = fs::closeFile(Descriptor);
  return Written ? Written : Closed;
}

std::error_code replace(StringRef Path, StringRef Contents) {
  int Descriptor = -1;
  fs::file_status Old;
  bool Exists = !fs::status(Path, Old);
  // /dev/stdout may lead to a log that the shell is appending to.
  for (int Stream : {STDOUT_FILENO, STDERR_FILENO})
    if (fs::file_status Own;
        Exists && !fs::status(Stream, Own) && fs::equivalent(Own, Old))
      return writeAndClose(dup(Stream), Contents);
  if (Exists && !fs::is_regular_file(Old)) {
    std::error_code Failed = fs::openFileForWrite(Path, Descriptor);
    return Failed ? Failed : writeAndClose(Descriptor, Contents);
  }

  SmallString<256> Target, Suffix;
  if (fs::real_path(Path, Target))
    Target = Path;
  // Only the suffix is a pattern: the path itself may hold a percent sign.
  fs::createUniquePath(".%%%%%%%%%%%%.tmp", Suffix, /*MakeAbsolute=*/false);
  std::string Temporary = (Target + Suffix).str();

  InterruptGuard Guard;
  std::error_code Failed =
      fs::openFileForWrite(Temporary, Descriptor, fs::CD_CreateNew);
  if (Failed)
    return Failed;
  Failed = writeAndClose(Descriptor, Contents);
  if (!Failed && Exists)
    Failed = fs::setPermissions(Temporary, Old.permissions());
  if (!Failed)
    Failed = fs::rename(Temporary, Target);
  if (Failed)
    std::ignore = fs::remove(Temporary);
  return Failed;
}

} // namespace

Expected<std::string> readFile(StringRef Path) {
  auto Cannot = [&](const Twine &Why) {
    return failure("cannot read '" + Path + "': " + Why);
  };
  fs::file_status Status;
  if (std::error_code Failed = fs::status(Path, Status))
    return Cannot(Failed.message());
  if (!fs::is_regular_file(Status))
    return Cannot("not a regular file");
  auto Buffer = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Buffer)
    return Cannot(Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

Error writeFile(StringRef Path, StringRef Contents) {
  if (std::error_code Failed = replace(Path, Contents))
    return failure("cannot write '" + Path + "': " + Failed.message());
  return Error::success();
}

TemporaryFolder::TemporaryFolder() {
  SmallString<128> Parent, Real;
  sys::path::system_temp_directory(/*erasedOnReboot=*/true, Parent);
  std::string Made = (Parent + "/smemlint-XXXXXX").str();
  if (mkdtemp(Made.data()) && !fs::real_path(Made, Real))
    Path = Real.str();
}

TemporaryFolder::~TemporaryFolder() {
  if (!Path.empty())
    std::ignore = fs::remove_directories(Path);
}

} // namespace smemlint
