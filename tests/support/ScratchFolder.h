// For tests: a temporary folder that removes itself.

#ifndef SMEMLINT_TESTS_SUPPORT_SCRATCHFOLDER_H
#define SMEMLINT_TESTS_SUPPORT_SCRATCHFOLDER_H

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace smemlint {

class ScratchFolder {
public:
  ScratchFolder() {
    llvm::SmallString<128> Made, Real;
    require(llvm::sys::fs::createUniqueDirectory("smemlint-test", Made));
    require(llvm::sys::fs::real_path(Made, Real));
    Root = Real.str();
  }
  ScratchFolder(const ScratchFolder &) = delete;
  ~ScratchFolder() { require(llvm::sys::fs::remove_directories(Root)); }

  const std::string &root() const { return Root; }
  std::string path(const llvm::Twine &Name) const {
    return (Root + "/" + Name).str();
  }

  /// Makes the folders on the way, and returns the file's path.
  std::string write(const llvm::Twine &Name, llvm::StringRef Text) const {
    std::string Path = path(Name);
    require(
        llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path)));
    std::error_code Failure;
    llvm::raw_fd_ostream(Path, Failure) << Text;
    require(Failure);
    return Path;
  }

private:
  static void require(std::error_code Failure) {
    if (Failure)
      llvm::reportFatalUsageError(Failure.message().c_str());
  }

  std::string Root;
};

} // namespace smemlint

#endif
