#include "tests/support/TestTools.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace testing;
using smemlint::lsp::RacyReverse;
using smemlint::lsp::replaced;

namespace smemlint {
namespace {

constexpr StringLiteral AllOfOurs = "--checks=-*,cuda-*";

class Module : public Test, public TestProject {
protected:
  ProcessResult tidy(ArrayRef<StringRef> Arguments,
                     StringRef Option = "--cuda-path=none") {
    return runTidy(
        *this,
        run({SMEMLINT_PROGRAM, "clang-commands", "--cuda-path=none", Option}),
        Arguments);
  }

  /// The findings and notes of a report, without severities and snippets.
  std::vector<std::string> linesOf(StringRef Report) {
    std::vector<std::string> Lines;
    for (StringRef Line : split(Report, '\n')) {
      Line.consume_front(root() + "/");
      auto [Place, Rest] = Line.split(": ");
      if (!Line.starts_with(" ") && !Rest.empty() && !Rest.contains("fix: "))
        Lines.push_back((Place + ": " + Rest.split(": ").second).str());
    }
    return Lines;
  }
};

TEST_F(Module, GivesTheFindingsOfTheCommandLine) {
  write("a.cu", valueOf(readFile(SMEMLINT_SOURCE_DIR
                                 "/examples/block-reverse/reverse.cu")));
  write("b.cu", replaced(RacyReverse, "63 - t", "(t + 1) % 64"));
  std::vector<std::string> Expected = linesOf(lint().Output);
  EXPECT_THAT(Expected, Contains(HasSubstr("b.cu:5:13")));
  ProcessResult Result = tidy({AllOfOurs, "a.cu", "b.cu"});
  EXPECT_EQ(Result.Status, 0);
  EXPECT_THAT(linesOf(Result.Output), UnorderedElementsAreArray(Expected));
}

TEST_F(Module, AppliesTheRepair) {
  write("a.cu", RacyReverse);
  tidy({AllOfOurs, "--fix", "a.cu"});
  EXPECT_EQ(read("a.cu"), replaced(RacyReverse, "  data[t] =",
                                   "  __syncthreads();\n  data[t] ="));
}

TEST_F(Module, HonoursClangTidysChecks) {
  write("a.cu", RacyReverse);
  EXPECT_THAT(tidy({"--checks=-*,cuda-smem-misaligned", "a.cu"}),
              exits(0, "", _));
  EXPECT_THAT(tidy({AllOfOurs, "--warnings-as-errors=*", "a.cu"}),
              exits(1, HasSubstr("[cuda-smem-race,-warnings-as-errors]"), _));
}

TEST_F(Module, HonoursANoLintAtTheLaunch) {
  write("a.cu", replaced(RacyReverse, "(data); }", "(data); } // NOLINT"));
  EXPECT_THAT(tidy({AllOfOurs, "a.cu"}), exits(0, "", _));
}

TEST_F(Module, TakesMacrosFoldersAndArchitecturesFromTheCommand) {
  write(".hidden/size.h", "#define SIZE (KIB * 1024)\n");
  write("a.cu", R"(#include <size.h>
__global__ void fill() { extern __shared__ int s[]; s[threadIdx.x] = 0; }
void run() {
  cudaFuncSetAttribute(fill, cudaFuncAttributeMaxDynamicSharedMemorySize, SIZE);
  fill<<<1, 32, SIZE>>>();
})");
  std::vector<StringRef> Words = {AllOfOurs, "--extra-arg=-DKIB=80",
                                  "--extra-arg=-isystem.hidden", "a.cu"};
  EXPECT_THAT(tidy(Words), exits(0, "", _));
  EXPECT_THAT(tidy(Words, "--arch=sm_75"),
              exits(0, HasSubstr("[cuda-smem-over-limit]"), _));
}

TEST_F(Module, SaysWhatItDidNotAnalyse) {
  write("a.cu", replaced(RacyReverse, "63 - t", "mirror(t)"));
  ProcessResult Commands =
      run({SMEMLINT_PROGRAM, "clang-commands", "--cuda-path=none"});
  EXPECT_THAT(runTidy(*this, Commands, {AllOfOurs, "a.cu"}).Errors,
              HasSubstr("0 analysed fully"));
  write("a.cu", RacyReverse);
  write(".smemlint.yaml", "severites: {}\n");
  EXPECT_THAT(runTidy(*this, Commands, {AllOfOurs, "a.cu"}),
              exits(1, HasSubstr("smemlint did not analyse this file"), _));
}

} // namespace
} // namespace smemlint
