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

  /// Commits every file of \p Folder, which becomes a git checkout if need be.
  void commitAll(llvm::StringRef Folder = ".") const {
    for (std::vector<llvm::StringRef> Words :
         std::vector<std::vector<llvm::StringRef>>{
             {"init", "-q"},
             {"add", "-A"},
             {"-c", "user.name=test", "-c", "user.email=test@invalid", "-c",
              "commit.gpgsign=false", "commit", "-qm", "Test"}}) {
      Words.insert(Words.begin(), {"git", "-C", Folder});
      ProcessResult Result = run(Words);
      ASSERT_EQ(Result.Status, 0) << Result.Output << Result.Errors;
    }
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
