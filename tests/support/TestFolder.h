// A temporary folder of files, for tests.

#ifndef SMEMLINT_TESTS_SUPPORT_TESTFOLDER_H
#define SMEMLINT_TESTS_SUPPORT_TESTFOLDER_H

#include "tests/support/ScratchFolder.h"
#include "tool/base/Files.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FileSystem.h"
#include "gmock/gmock.h"

namespace smemlint {

class TestFolder : public ScratchFolder {
public:
  std::string read(llvm::StringRef Name) const {
    return llvm::expectedToOptional(readFile(path(Name))).value_or("");
  }

  /// The paths of the files at any depth below \p Name.
  std::vector<std::string> filesIn(llvm::StringRef Name) const {
    std::vector<std::string> Files;
    std::error_code Failed;
    for (llvm::sys::fs::recursive_directory_iterator Entry(path(Name), Failed),
         End;
         !Failed && Entry != End; Entry.increment(Failed))
      if (!llvm::sys::fs::is_directory(Entry->path()))
        Files.push_back(Entry->path());
    return Files;
  }
};

/// The message of a failure, or an empty string.
template <typename T> std::string errorOf(llvm::Expected<T> Result) {
  return llvm::toString(Result.takeError());
}

/// Fails the test on an error, and then gives an empty value.
template <typename T> T valueOf(llvm::Expected<T> Result) {
  if (Result)
    return std::move(*Result);
  ADD_FAILURE() << llvm::toString(Result.takeError());
  return T();
}

} // namespace smemlint

#endif
