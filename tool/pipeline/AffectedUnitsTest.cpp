// Each way in which a change can reach a kernel must fail --changed-since.

#include "tests/support/TestKernels.h"
#include "tests/support/TestProject.h"

using namespace llvm;
using namespace testing;

namespace smemlint {
namespace {

constexpr char Safe[] = "#define SYNC __syncthreads();\n",
               Unsafe[] = "#define SYNC\n";
constexpr char ByName[] = "#include <sync.h>\n",
               ByMacro[] = "#define HEADER <sync.h>\n#include HEADER\n";

/// a.cu races once its SYNC is nothing. old.cu races from the start.
class ChangedSince : public Test, public TestProject {
protected:
  void start(const std::string &Include, StringRef Flags) {
    write("a.cu", Include + reversal("SYNC"));
    write("old/old.cu", reversal(""));
    write(".smemlint.yaml", ("flags: [" + Flags + "]").str());
    commitAll();
    ASSERT_THAT(lint({"a.cu"}), exits(0, "", HasSubstr("1 analysed fully")));
    ASSERT_THAT(changed(), exits(0, "", HasSubstr("in 0 files")));
  }

  ProcessResult changed() {
    return lint({"--changed-since=HEAD", "--no-repairs"});
  }

  static auto findsOnlyTheNewFault() {
    return exits(1, AllOf(StartsWith("a.cu:"), Not(HasSubstr("old.cu"))), _);
  }
};

TEST_F(ChangedSince, AHeaderThatAMacroNames) {
  write("inc/sync.h", Safe);
  start(ByMacro, "-Iinc");
  write("inc/sync.h", Unsafe);
  EXPECT_THAT(changed(), findsOnlyTheNewFault());
}

TEST_F(ChangedSince, AHeaderInASystemFolderBehindALink) {
  write("real/barrier.h", Safe);
  write("inc/keep.txt", "");
  ASSERT_FALSE(sys::fs::create_link("../real/barrier.h", path("inc/sync.h")));
  start(ByName, "-isystem inc");
  write("real/barrier.h", Unsafe);
  EXPECT_THAT(changed(), findsOnlyTheNewFault());
}

TEST_F(ChangedSince, ASubmoduleThatMoves) {
  write("lib/inc/sync.h", Safe);
  commitAll("lib");
  write(".gitmodules", "[submodule \"lib\"]\npath = lib\n");
  start(ByName, "-Ilib/inc");
  run({"git", "config", "submodule.lib.ignore", "all"});
  write("lib/inc/sync.h", Unsafe);
  commitAll("lib");
  EXPECT_THAT(changed(), findsOnlyTheNewFault());
}

TEST_F(ChangedSince, ADeletedHeaderThatUncoversAnother) {
  write("first/sync.h", Safe);
  write("second/sync.h", Unsafe);
  start(ByMacro, "-Ifirst, -Isecond");
  ASSERT_FALSE(sys::fs::remove_directories(path("first")));
  EXPECT_THAT(changed(), findsOnlyTheNewFault());
}

TEST_F(ChangedSince, ADeletedHeaderThatChangesAnInferredFolder) {
  write("include/sync.h", Safe);
  write("far/away/sync.h", Unsafe);
  start(ByName, "");
  ASSERT_FALSE(sys::fs::remove(path("include/sync.h")));
  EXPECT_THAT(changed(), findsOnlyTheNewFault());
}

TEST_F(ChangedSince, ANewHeaderThatHidesACachedOne) {
  write("second/sync.h", Safe);
  start(ByMacro, "-Ifirst, -Isecond");
  write("first/sync.h", Unsafe);
  EXPECT_THAT(changed(), findsOnlyTheNewFault());
}

TEST_F(ChangedSince, ACallerInAnotherFile) {
  write("a.cu",
        "__global__ void k() { __shared__ int s[64]; s[threadIdx.x] = 0; }\n"
        "void launch(int n) { k<<<1, n>>>(); }\n");
  write("main.cpp", "void launch(int);\nint main() { launch(64); }\n");
  write("old/old.cu", reversal(""));
  commitAll();
  write("main.cpp", "void launch(int);\nint main() { launch(65); }\n");
  EXPECT_THAT(changed(), findsOnlyTheNewFault());
}

TEST_F(ChangedSince, AConfigurationAffectsAllBelowIt) {
  start(Safe, "");
  write("README.md", "");
  EXPECT_THAT(changed(), exits(0, "", HasSubstr("in 0 files")));
  write("old/.smemlint.yaml", "");
  EXPECT_THAT(changed(),
              exits(1, StartsWith("old/old.cu:"), HasSubstr("in 1 file")));
}

} // namespace
} // namespace smemlint
