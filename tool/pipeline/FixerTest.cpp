// What --fix does to files that it should not, or cannot, write.

#include "tool/pipeline/Fixer.h"
#include "tests/support/TestKernels.h"
#include "tests/support/TestProject.h"

using namespace llvm;
using namespace testing;

namespace smemlint {
namespace {

const std::string Racy = reversal("");

class Fixer : public Test, public TestProject {
protected:
  /// No file may grow past 4 KiB.
  ProcessResult lintUnderSizeLimit(StringRef Option) {
    return run({"prlimit", "--fsize=4096", SMEMLINT_PROGRAM, "--cuda-path=none",
                Option});
  }
};

TEST_F(Fixer, ALinkDoesNotLeadIntoAnExcludedFolder) {
  write(".smemlint.yaml", "exclude: [vendor]");
  write("vendor/kernel.cuh", Racy);
  write("a.cu", "#include \"lib/kernel.cuh\"");
  ASSERT_FALSE(sys::fs::create_link("vendor", path("lib")));
  ASSERT_FALSE(sys::fs::create_link("vendor/kernel.cuh", path("b.cu")));
  for (const char *File : {"a.cu", "b.cu"}) {
    EXPECT_THAT(lint({"--fix", File}),
                exits(1, _, HasSubstr("Applied 0 repairs")));
    EXPECT_EQ(read("vendor/kernel.cuh"), Racy);
  }
}

TEST_F(Fixer, AReadOnlyFileKeepsItsTextAndItsFinding) {
  ASSERT_FALSE(sys::fs::setPermissions(write("a.cu", Racy), sys::fs::all_read));
  write("b.cu", Racy);
  EXPECT_THAT(lint({"--diff"}), exits(1, HasSubstr("+++ b/a.cu"), _));
  EXPECT_THAT(
      lint({"--fix"}),
      exits(1, StartsWith("a.cu:"),
            HasSubstr("a.cu: warning: not repaired, because it is read-only")));
  EXPECT_EQ(read("a.cu"), Racy);
  EXPECT_THAT(read("b.cu"), HasSubstr("__syncthreads"));
}

TEST_F(Fixer, TwoNamesOfOneFileStayOneFile) {
  ASSERT_FALSE(sys::fs::create_hard_link(write("a.cu", Racy), path("b.cu")));
  EXPECT_THAT(lint({"--fix"}), exits(0, "", _));
  EXPECT_TRUE(sys::fs::equivalent(path("a.cu"), path("b.cu")));
  EXPECT_EQ(StringRef(read("b.cu")).count("__syncthreads"), 1U);
}

TEST_F(Fixer, AFailurePartWayNamesWhatWasWritten) {
  std::string Large = Racy + std::string(5000, '\n');
  write("a.cu", Racy);
  write("b.cu", Large);
  write("c.cu", Racy);
  EXPECT_THAT(
      lintUnderSizeLimit("--fix"),
      exits(
          2, "",
          HasSubstr(
              "File too large. Written: 'a.cu'. Not written: 'b.cu', 'c.cu'")));
  EXPECT_THAT(read("a.cu"), HasSubstr("__syncthreads"));
  EXPECT_EQ(read("b.cu"), Large);
  EXPECT_THAT(filesIn(""), SizeIs(3));
}

TEST_F(Fixer, AFailedWriteLeavesAHardLinkedFileWhole) {
  std::string Large = Racy + std::string(5000, '\n');
  ASSERT_FALSE(sys::fs::create_hard_link(write("a.cu", Large), path("copy")));
  EXPECT_THAT(lintUnderSizeLimit("--fix"),
              exits(2, "", HasSubstr("Written: nothing")));
  EXPECT_EQ(read("copy"), Large);
}

TEST_F(Fixer, ALimitOnFileSizeCostsOnlyTheCache) {
  CacheFolder = path(".cache");
  write("a.cu", Racy);
  EXPECT_THAT(lintUnderSizeLimit("--no-repairs"),
              exits(1, HasSubstr("[cuda-smem-race]"), _));
}

TEST_F(Fixer, AFileThatChangedMeanwhileStopsEveryWrite) {
  std::string First = write("a.cu", "old"), Second = write("b.cu", "saved");
  FixedProject Fixed = {.Old = {{First, "old"}, {Second, "old"}},
                        .New = {{First, "new"}, {Second, "new"}}};
  EXPECT_THAT(
      toString(writeFixes(Fixed)),
      HasSubstr("b.cu' changed while it was analysed. Written: nothing"));
  EXPECT_EQ(read("a.cu"), "old");
  EXPECT_EQ(read("b.cu"), "saved");
}

} // namespace
} // namespace smemlint
