#include "tool/base/FileStamps.h"
#include "llvm/ADT/STLExtras.h"
#include <ctime>
#include <sys/stat.h>

namespace smemlint {

static int64_t nanosecondsOf(timespec Time) {
  return Time.tv_sec * 1'000'000'000 + Time.tv_nsec;
}

/// All zeros for a file that is absent.
static struct stat statusOf(const std::string &Path) {
  struct stat Status = {};
  stat(Path.c_str(), &Status);
  return Status;
}

FileStamps::FileStamps() {
  // File times come from this clock, which lags behind the exact one.
  timespec Now = {};
  clock_gettime(CLOCK_REALTIME_COARSE, &Now);
  StartNanoseconds = nanosecondsOf(Now);
}

bool FileStamps::isNewer(const std::string &Path) const {
  return nanosecondsOf(statusOf(Path).st_ctim) >= StartNanoseconds;
}

void FileStamps::note(const std::string &Path) {
  Inodes[Path] = statusOf(Path).st_ino;
}

bool FileStamps::areCurrent() const {
  return llvm::all_of(Inodes, [&](const auto &Entry) {
    struct stat Status = statusOf(Entry.first);
    return Status.st_ino == Entry.second &&
           nanosecondsOf(Status.st_ctim) < StartNanoseconds;
  });
}

} // namespace smemlint
