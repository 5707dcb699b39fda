// The real program on projects that it cannot analyse whole.

#include "tests/support/TestKernels.h"
#include "tests/support/TestProject.h"

using namespace llvm;
using namespace testing;

namespace smemlint {
namespace {

/// Nothing says what its parameter is.
std::string unanalysed(const std::string &Name) {
  return "template <typename T> __global__ void " + Name +
         "(int *data) {\n"
         "  __shared__ typename T::Element tile[T::Size];\n"
         "  tile[threadIdx.x] = data[0];\n}\n";
}

std::string partlyAnalysed(const std::string &Name) {
  return "__device__ void absent(int *);\n__global__ void " + Name +
         "() { __shared__ int tile[64]; absent(tile); }\n";
}

auto passes() { return exits(0, "", _); }
auto failsWith(const char *Why) { return exits(2, "", HasSubstr(Why)); }

class CoverageGate : public Test, public TestProject {
protected:
  void writeBaseline() {
    ASSERT_THAT(lint({"--write-baseline=known.json", "--fail-on-unanalysed"}),
                passes());
  }
  ProcessResult ratchet() {
    return lint({"--baseline=known.json", "--fail-on-unanalysed"});
  }
};

TEST_F(CoverageGate, ARunThatAnalysedNoKernelFails) {
  write("a.cu", unanalysed("first") + unanalysed("second"));
  EXPECT_THAT(lint(), exits(2, "",
                            AllOf(HasSubstr("error: none of the 2 kernels"),
                                  HasSubstr("--write-baseline"))));
  write("b.cu", partlyAnalysed("third"));
  EXPECT_THAT(lint(), passes());
}

TEST_F(CoverageGate, KernelsThatAreOnlyLaunchedCount) {
  write("a.cu", "template <int N> __global__ void far(int *);\n"
                "void run(int *data) { far<4><<<1, 64>>>(data); }\n");
  EXPECT_THAT(lint(), exits(2, "",
                            AllOf(HasSubstr("in 'far'"),
                                  HasSubstr("error: the only kernel"))));
  write("a.cu", "#include \"far.cuh\"\n"
                "void run(int *data) { far<<<1, 64>>>(data); }\n");
  EXPECT_THAT(lint(), failsWith("far.cuh"));
  write("a.cu", "// far<<<1, 64>>>(data);\n__device__ int one() { return 1; }");
  EXPECT_THAT(lint(), passes());
}

TEST_F(CoverageGate, AChangeMayTouchOnlyKernelsThatAreNotAnalysed) {
  write("a.cu", reversal("__syncthreads();"));
  commitAll();
  write("b.cu", unanalysed("added"));
  EXPECT_THAT(lint({"--changed-since=HEAD"}), passes());
  EXPECT_THAT(lint({"--changed-since=HEAD", "--fail-on-unanalysed"}),
              failsWith("1 kernel not analysed fully"));
}

TEST_F(CoverageGate, OnlyABaselineThatKnowsTheGapsExcusesThem) {
  write("a.cu", unanalysed("first"));
  write("old.json", R"({"baselineVersion": 1, "findings": []})");
  EXPECT_THAT(lint({"--baseline=old.json"}), failsWith("the only kernel"));
  writeBaseline();
  EXPECT_THAT(lint({"--baseline=known.json"}), passes());
  write("a.cu", unanalysed("first") + unanalysed("second"));
  EXPECT_THAT(lint({"--baseline=known.json"}), failsWith("none of the 2"));
}

TEST_F(CoverageGate, TheRatchetFailsOnlyForNewGaps) {
  std::string Clean = reversal("__syncthreads();");
  write("a.cu", Clean + partlyAnalysed("part") + unanalysed("none"));
  EXPECT_THAT(lint({"--fail-on-unanalysed"}), failsWith("2 kernels not"));
  writeBaseline();
  write("a.cu", partlyAnalysed("none") + "\n" + partlyAnalysed("part") + Clean);
  EXPECT_THAT(ratchet(), passes());

  write("a.cu", Clean + unanalysed("part") + unanalysed("none"));
  EXPECT_THAT(ratchet(), exits(2, "",
                               AllOf(HasSubstr("error: 'part' is not analysed"),
                                     Not(HasSubstr("error: 'none'")))));
  write("a.cu", partlyAnalysed("reverse"));
  EXPECT_THAT(ratchet(), failsWith("error: 'reverse' is analysed only partly"));
  EXPECT_THAT(lint({"--baseline=known.json"}), passes());
}

TEST_F(CoverageGate, TheRatchetKnowsOldErrors) {
  write("a.cu", "#include \"absent.h\"\n" + reversal("__syncthreads();"));
  writeBaseline();
  write("b.cu", "#include \"absent.h\"\n");
  EXPECT_THAT(ratchet(), passes());
  write("b.cu", "#include \"another.h\"\n");
  EXPECT_THAT(ratchet(), failsWith("b.cu: error: it has errors"));
}

} // namespace
} // namespace smemlint
