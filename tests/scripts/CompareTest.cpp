// scripts/compare. Reports of earlier sources stand for those of an old build.

#include "tests/support/TestProject.h"

using namespace llvm;
using namespace testing;

namespace smemlint {
namespace {

/// The macros choose the fault, so that all variants have the same lines.
constexpr StringLiteral Source = R"(
__device__ void definedElsewhere(int *);
__global__ void mirror(int *data) {
  __shared__ int tile[128];
  tile[threadIdx.x] = data[threadIdx.x];
#if !RACES
  __syncthreads();
#endif
  data[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
#if HAS_GAP
  definedElsewhere(tile);
#endif
}
__global__ void stage(int *data) {
  extern __shared__ int row[];
  row[threadIdx.x] = data[threadIdx.x];
}
#ifndef THREADS
#define THREADS 128
#endif
void launch(int *data) { mirror<<<1, THREADS>>>(data); }
#if IS_UNBOUNDED
void launchStage(int *data, int n) { stage<<<1, 32, 128 + n * 4>>>(data); }
#else
void launchStage(int *data) { stage<<<1, 32, 128>>>(data); }
#endif
)";

class Compare : public Test, public TestProject {
protected:
  Compare() { write("src/a.cu", Source); }

  /// Saves the report on the source, with \p Macro defined, as \p Name.
  void save(StringRef Name, StringRef Macro) {
    write(Name, run({"env", "-C", "src", SMEMLINT_PROGRAM, "--cuda-path=none",
                     "--format=json", "--possible", "--", Macro})
                    .Output);
  }

  ProcessResult compare(std::vector<StringRef> Words) {
    Words.insert(Words.begin(), SMEMLINT_SOURCE_DIR "/scripts/compare");
    return run(Words);
  }
};

TEST_F(Compare, ABuildAgreesWithItself) {
  EXPECT_THAT(compare({SMEMLINT_PROGRAM, SMEMLINT_PROGRAM, "src",
                       "--cuda-path=none", "--", "-DRACES"}),
              exits(0,
                    "findings: 0 gone, 0 new, 0 changed (definite 1 -> 1)\n"
                    "kernels: 0 gone, 0 new, 0 changed (full 2 -> 2)\n"
                    "files: 0 gone, 0 new, 0 changed (analysed 1 -> 1)\n",
                    ""));
}

TEST_F(Compare, ShowsFindingsThatComeAndGo) {
  save("racy.json", "-DRACES");
  EXPECT_THAT(
      compare({"racy.json", SMEMLINT_PROGRAM, "src", "--cuda-path=none"}),
      exits(1,
            AllOf(StartsWith("gone a.cu:9:23: cuda-smem-race\n"
                             "  - definite warning: "),
                  HasSubstr("1 gone, 0 new, 0 changed (definite 1 -> 0)")),
            ""));
  EXPECT_THAT(
      compare({SMEMLINT_PROGRAM, "racy.json", "src", "--cuda-path=none"}),
      exits(1, StartsWith("new a.cu:9:23: cuda-smem-race\n  + "), ""));
}

TEST_F(Compare, ShowsOnlyTheLinesThatChangedInAFinding) {
  save("old.json", "-DRACES");
  EXPECT_THAT(compare({"old.json", SMEMLINT_PROGRAM, "src", "--cuda-path=none",
                       "--", "-DRACES", "-DTHREADS=64"}),
              exits(1,
                    AllOf(StartsWith("changed a.cu:9:23: cuda-smem-race\n"),
                          ContainsRegex("  - [^\n]* 128 threads"),
                          ContainsRegex("  \\+ [^\n]* 64 threads"),
                          Not(HasSubstr("fingerprint"))),
                    ""));
}

TEST_F(Compare, ShowsLostCoverageWithoutFailing) {
  save("old.json", "-DHAS_GAP=0");
  save("new.json", "-DHAS_GAP");
  EXPECT_THAT(compare({"old.json", "new.json", "."}),
              exits(0,
                    AllOf(HasSubstr("mirror\n  - coverage: full\n"
                                    "  + coverage: partial\n  + a.cu:11:"),
                          HasSubstr("(full 2 -> 1, partial 0 -> 1)")),
                    ""));
}

TEST_F(Compare, ComparesPossibleFindingsOnRequest) {
  save("old.json", "-DIS_UNBOUNDED=0");
  save("new.json", "-DIS_UNBOUNDED");
  EXPECT_THAT(compare({"old.json", "new.json", "."}),
              exits(0, StartsWith("findings: 0 gone, 0 new"), ""));
  EXPECT_THAT(compare({"old.json", "new.json", ".", "--possible"}),
              exits(1, HasSubstr("  + possible note: "), ""));
}

TEST_F(Compare, ASideWithNoReportIsAnError) {
  write("other.json", "[]");
  EXPECT_THAT(compare({"other.json", "other.json", "."}),
              exits(2, "", HasSubstr("'other.json' gave no JSON report")));
  EXPECT_THAT(compare({"absent", "absent", "."}),
              exits(2, "", HasSubstr("No such file")));
  EXPECT_THAT(compare({SMEMLINT_PROGRAM, SMEMLINT_PROGRAM, ".", "--fromat"}),
              exits(2, "", HasSubstr("--fromat")));
}

} // namespace
} // namespace smemlint
