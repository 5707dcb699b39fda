// A folder of sources, and the real program run in it.

#ifndef SMEMLINT_TESTS_SUPPORT_TESTPROJECT_H
#define SMEMLINT_TESTS_SUPPORT_TESTPROJECT_H

#include "tests/support/TestFolder.h"
#include "tool/base/Process.h"

namespace smemlint {

class TestProject : public TestFolder {
public:
  /// Runs \p Command in this folder. A word may start it with `NAME=value`.
  ProcessResult run(llvm::ArrayRef<llvm::StringRef> Command) const {
    std::string CacheSetting = "SMEMLINT_CACHE_DIR=" + CacheFolder;
    std::vector<llvm::StringRef> Words = {"env", "-C", root(), CacheSetting};
    llvm::append_range(Words, Command);
    return valueOf(runProcess(Words));
  }

  /// Uses the built-in declarations, which every machine has.
  ProcessResult lint(llvm::ArrayRef<llvm::StringRef> Arguments = {}) const {
    std::vector<llvm::StringRef> Words = {SMEMLINT_PROGRAM, "--cuda-path=none"};
    llvm::append_range(Words, Arguments);
    return run(Words);
  }

  /// Shared by default, so that headers are precompiled once for all tests.
  std::string CacheFolder = SMEMLINT_TEST_CACHE;
};

/// Matches a ProcessResult by its status, standard output and standard error.
template <typename OutputMatcher, typename ErrorsMatcher>
auto exits(int Status, const OutputMatcher &Output,
           const ErrorsMatcher &Errors) {
  return testing::FieldsAre(Status, Output, Errors);
}

inline void PrintTo(const ProcessResult &Result, std::ostream *Out) {
  *Out << "exit " << Result.Status << "\n" << Result.Output << Result.Errors;
}

} // namespace smemlint

#endif
