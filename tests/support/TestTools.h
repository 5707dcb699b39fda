// Clang's real tools, with smemlint added, run on a test's project.

#ifndef SMEMLINT_TESTS_SUPPORT_TESTTOOLS_H
#define SMEMLINT_TESTS_SUPPORT_TESTTOOLS_H

#include "tests/support/TestEditor.h"

namespace smemlint {

/// smemlint-clangd, with \p Options for smemlint.
inline std::vector<std::string> proxyCommand(const TestProject &Project,
                                             const std::string &Options) {
  // clangd would not end before it has indexed the library.
  Project.write(".clangd", "Index:\n  StandardLibrary: false\n");
  return {std::string("SMEMLINT_CLANGD=") + SMEMLINT_REAL_CLANGD,
          "SMEMLINT_CLANGD_OPTIONS=" + Options, SMEMLINT_CLANGD_PROGRAM,
          "--log=error", "--background-index=false"};
}

/// Runs clang-tidy on the commands that `smemlint clang-commands` printed.
inline ProcessResult runTidy(const TestProject &Project,
                             const ProcessResult &Commands,
                             llvm::ArrayRef<llvm::StringRef> Arguments) {
  EXPECT_THAT(Commands, exits(0, testing::_, ""));
  Project.write("tidy/compile_commands.json", Commands.Output);
  std::vector<llvm::StringRef> Words = {
      "env",    SMEMLINT_TIDY_PRELOAD, SMEMLINT_REAL_TIDY,
      "--load", SMEMLINT_TIDY_MODULE,  "-p=tidy"};
  llvm::append_range(Words, Arguments);
  return Project.run(Words);
}

} // namespace smemlint

#endif
