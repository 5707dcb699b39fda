// Each kind of repair, and what is left alone, through the real program.

#include "tests/support/TestProject.h"

using namespace llvm;
using namespace testing;

namespace smemlint {
namespace {

class Repair : public Test, public TestProject {
protected:
  /// The text after --fix, which must leave no finding.
  std::string fixed(const std::string &Source) {
    write("a.cu", Source);
    EXPECT_THAT(lint({"--fix"}), exits(0, "", HasSubstr("Applied 1 repair")));
    return read("a.cu");
  }

  /// Expects a finding of \p Check, and no repair.
  void expectNoRepair(const std::string &Check, const std::string &Source) {
    write("a.cu", Source);
    EXPECT_THAT(lint({"--fix"}),
                exits(1, HasSubstr(Check), HasSubstr("Applied 0 repairs")));
    EXPECT_EQ(read("a.cu"), Source);
  }
};

/// A kernel with `s` in static memory, and its launch.
std::string staticKernel(const std::string &Body, int Threads = 128) {
  return "__global__ void k(int *d, int n) {\n"
         "  __shared__ int s[256];\n"
         "  int t = threadIdx.x;\n" +
         Body + "}\nvoid run(int *d) { k<<<1, " + std::to_string(Threads) +
         ">>>(d, 4); }\n";
}

/// A kernel with `s` in dynamic memory, and a function with \p Launch.
std::string dynamicKernel(const std::string &Body, const std::string &Launch) {
  return "__global__ void k(float *d, int n) {\n"
         "  extern __shared__ float s[];\n"
         "  int t = threadIdx.x;\n" +
         Body + "}\nvoid run(float *d, int threads, int count) {\n  " + Launch +
         "\n}\nint main() { run(0, 128, 300); }\n";
}

constexpr char Fill[] = "  s[t] = d[t];\n  __syncthreads();\n";
constexpr char Mirror[] = "  s[t] = d[t];\n  __syncthreads();\n"
                          "  d[t] = s[blockDim.x - 1 - t];\n";
constexpr char Strided[] =
    "  for (int i = t; i < n; i += blockDim.x) s[i] = d[i];\n"
    "  __syncthreads();\n  d[t] = s[n - 1];\n";

TEST_F(Repair, ABarrierGoesOutsideTheBranchAndAboveItsComment) {
  EXPECT_THAT(fixed(staticKernel("  s[t] = d[t];\n  // Publish.\n"
                                 "  if (t == 0) *d = s[100];\n")),
              HasSubstr("d[t];\n  __syncthreads();\n  // Publish.\n  if"));
}

TEST_F(Repair, ABarrierGoesAboveALoopsPragma) {
  EXPECT_THAT(
      fixed(staticKernel("  s[t] = d[t];\n#pragma unroll\n"
                         "  for (int i = 0; i < 128; ++i) d[t] += s[i];\n")),
      HasSubstr("  __syncthreads();\n#pragma unroll\n"));
}

TEST_F(Repair, ARaceAcrossTripsGetsABarrierAtTheEndOfTheLoop) {
  EXPECT_THAT(fixed(staticKernel("  for (int i = 0; i < n; ++i) {\n" +
                                 std::string(Fill) +
                                 "  d[t] += s[127 - t]; // Sum.\n  }\n")),
              HasSubstr("// Sum.\n  __syncthreads();\n  }"));
}

TEST_F(Repair, AGuardedStatementIsSplit) {
  EXPECT_THAT(
      fixed(staticKernel(Fill + std::string("  if (t > 0) s[t] += s[t - 1];\n"
                                            "  d[t] = s[t];\n"))),
      HasSubstr("  int staged{};\n  if (t > 0) staged = s[t - 1];\n"
                "  __syncthreads();\n  if (t > 0) s[t] += staged;\n"));
}

TEST_F(Repair, AGuardIsSplitAndItsVariableHoisted) {
  EXPECT_THAT(fixed(staticKernel(Fill + std::string("  if (t < 100) {\n"
                                                    "    int v = s[t + 1];\n"
                                                    "    s[t] = v;\n  }\n"))),
              HasSubstr("  int v{};\n  if (t < 100) {\n    v = s[t + 1];\n"
                        "  }\n  __syncthreads();\n  if (t < 100) {\n"));
}

TEST_F(Repair, EveryLockstepStepIsSeparated) {
  EXPECT_THAT(
      fixed(staticKernel(Fill + std::string("  if (t < 32) {\n"
                                            "    s[t] += s[t + 16];\n"
                                            "    s[t] += s[t + 8];\n  }\n"))),
      HasSubstr("    s[t] += staged;\n    __syncwarp();\n"
                "    const auto staged2 = s[t + 8];\n    __syncwarp();\n"));
}

TEST_F(Repair, NoBarrierGoesWhereOtherInputsWouldDivideTheThreads) {
  expectNoRepair(
      "cuda-smem-race",
      staticKernel("  for (int i = t; i < 64 * n; i += 128) {\n"
                   "    s[t] = d[i];\n    d[i] = s[127 - t];\n  }\n"));
}

TEST_F(Repair, NoBarrierCuresTwoWritesToOnePlace) {
  expectNoRepair("cuda-smem-race",
                 staticKernel("  s[t % 32] = t;\n  __syncthreads();\n"
                              "  d[t] = s[0];\n"));
}

TEST_F(Repair, AMacroBodyIsNotEdited) {
  expectNoRepair(
      "cuda-smem-race",
      "#define SWAP do { s[t] = d[t]; d[t] = s[127 - t]; } while (0)\n" +
          staticKernel("  SWAP;\n"));
  expectNoRepair("cuda-smem-missing-size",
                 "#define GO(T) k<<<1, T>>>(d, count)\n" +
                     dynamicKernel(Mirror, "GO(threads);"));
}

TEST_F(Repair, AMissingSizeIsWrittenInTheLaunchsVariables) {
  EXPECT_THAT(fixed(dynamicKernel(Mirror, "k<<<1, threads>>>(d, count);")),
              HasSubstr("<<<1, threads, threads * sizeof(float)>>>"));
  EXPECT_THAT(
      fixed(dynamicKernel(Strided, "k<<<1, 64, 0, 0>>>(d, count + 1);")),
      HasSubstr("<<<1, 64, (count + 1) * sizeof(float), 0>>>"));
  EXPECT_THAT(fixed(dynamicKernel("  if (t % 32 == 0) s[t / 32] = d[t];\n",
                                  "k<<<1, threads>>>(d, count);")),
              HasSubstr("(threads + 31) / 32 * sizeof(float)>>>"));
}

TEST_F(Repair, AMissingSizeFollowsABlockGroupThroughATree) {
  EXPECT_THAT(
      fixed("#include <cooperative_groups.h>\n" +
            dynamicKernel(
                "  auto b = cooperative_groups::this_thread_block();\n"
                "  unsigned r = b.thread_rank();\n  s[r] = d[r];\n"
                "  for (unsigned h = b.size() / 2; h; h >>= 1) {\n"
                "    b.sync();\n    if (r < h) s[r] += s[r + h];\n  }\n",
                "k<<<1, threads>>>(d, count);")),
      HasSubstr("<<<1, threads, threads * sizeof(float)>>>"));
}

TEST_F(Repair, AMissingSizeCoversEveryPiece) {
  EXPECT_THAT(fixed(dynamicKernel(
                  "  float *rest = s + n;\n  rest[t] = d[t];\n"
                  "  for (int i = t; i < n; i += blockDim.x) s[i] = d[i];\n",
                  "k<<<1, threads>>>(d, count);")),
              HasSubstr("(count + threads) * sizeof(float)>>>"));
}

TEST_F(Repair, ASizeThatDependsOnDataIsNotGuessed) {
  expectNoRepair("cuda-smem-missing-size",
                 dynamicKernel("  s[t] = 0;\n  __syncthreads();\n"
                               "  d[t] = s[int(d[t])];\n",
                               "k<<<1, threads>>>(d, count);"));
}

TEST_F(Repair, AWrappersCallerGetsTheSize) {
  EXPECT_THAT(fixed("template <class K> void go(K f, float *d, int b, "
                    "size_t bytes = 0) { f<<<1, b, bytes>>>(d, 0); }\n" +
                    dynamicKernel(Mirror, "go(k, d, threads);")),
              HasSubstr("go(k, d, threads, threads * sizeof(float));"));
}

TEST_F(Repair, ACountIsMultipliedByTheTemplatesOwnType) {
  EXPECT_THAT(fixed("template <class T> __global__ void k(T *d) {\n"
                    "  extern __shared__ __align__(8) char pool[];\n"
                    "  T *s = (T *)pool;\n  s[threadIdx.x] = d[0];\n}\n"
                    "template <class U> void run(U *d, int n) {\n"
                    "  k<U><<<1, n + 1, n + 1>>>(d);\n}\n"
                    "int main() { run((double *)0, 63); }\n"),
              HasSubstr("(n + 1) * sizeof(U)>>>"));
}

TEST_F(Repair, ACountKeepsItsMeaningAsAFactor) {
  EXPECT_THAT(fixed("#define COUNT count % 200\n" +
                    dynamicKernel(Strided, "k<<<1, 64, COUNT>>>(d, COUNT);")),
              HasSubstr("(COUNT) * sizeof(float)>>>"));
}

TEST_F(Repair, ASizeThatPassesTheLimitBringsItsOptIn) {
  EXPECT_THAT(fixed(dynamicKernel(Strided, "k<<<1, 64, 20000>>>(d, 20000);")),
              HasSubstr("SharedMemorySize, 20000 * sizeof(float));\n  k<<<"));
}

TEST_F(Repair, AnOptInIsAddedOrCorrected) {
  std::string Launch = "k<<<1, 64, count * 200>>>(d, count * 50);";
  EXPECT_THAT(fixed(dynamicKernel(Strided, "if (count) " + Launch)),
              HasSubstr("if (count) { cudaFuncSetAttribute(k, cudaFuncAttribute"
                        "MaxDynamicSharedMemorySize, count * 200); k<<<"));
  EXPECT_THAT(
      fixed(dynamicKernel(Strided, "cudaFuncSetAttribute(k, cudaFuncAttribute"
                                   "MaxDynamicSharedMemorySize, 50000); " +
                                       Launch)),
      AllOf(HasSubstr("Size, count * 200); k<<<"), Not(HasSubstr("50000"))));
}

TEST_F(Repair, ACarveIsRoundedUpAndTheSizeGrows) {
  EXPECT_THAT(
      fixed(dynamicKernel("  double *wide = (double *)(s + n);\n"
                          "  wide[t] = d[t];\n",
                          "k<<<1, threads, 4 * 3 + threads * 8>>>(d, 3);")),
      AllOf(
          HasSubstr("(s + n) + alignof(double) - 1) & ~(alignof(double) - 1)"),
          HasSubstr("threads * 8 + 8>>>")));
}

TEST_F(Repair, RowsArePaddedForVectorReads) {
  EXPECT_THAT(fixed("__global__ void k(float4 *d) {\n"
                    "  __shared__ float s[32][5];\n"
                    "  for (int i = 0; i < 4; ++i) s[threadIdx.x][i] = i;\n"
                    "  d[threadIdx.x] = *(float4 *)&s[threadIdx.x][0];\n}\n"
                    "void run(float4 *d) { k<<<1, 32>>>(d); }\n"),
              HasSubstr("__shared__ __align__(16) float s[32][8];"));
}

constexpr char Racy[] = "  s[t] = d[t];\n  d[t] = s[127 - t];\n";

TEST_F(Repair, ReportsCarryItAndChangeNothing) {
  write("a.cu", staticKernel(Racy));
  EXPECT_THAT(lint(), exits(1, HasSubstr("note: fix: add __syncthreads()"), _));
  EXPECT_THAT(lint({"--format=sarif"}), exits(1, HasSubstr("\"fixes\""), _));
  EXPECT_EQ(read("a.cu"), staticKernel(Racy));
}

TEST_F(Repair, AFileKeepsItsBytesAndModeAndASecondRunChangesNothing) {
  auto AsSaved = [](StringRef Text) {
    std::string Saved = "\xEF\xBB\xBF// caf\xE9\r\n";
    for (char C : Text)
      Saved += C == '\n' ? "\r\n" : std::string(1, C);
    return Saved;
  };
  std::string Path = write("a.cu", AsSaved(staticKernel(Racy)));
  auto Mode = sys::fs::owner_all | sys::fs::group_read;
  ASSERT_FALSE(sys::fs::setPermissions(Path, Mode));
  for (const char *Said : {"Applied 1 repair", "Applied 0 repairs"}) {
    EXPECT_THAT(lint({"--fix"}), exits(0, "", HasSubstr(Said)));
    EXPECT_EQ(read("a.cu"), AsSaved(staticKernel(
                                Fill + std::string("  d[t] = s[127 - t];\n"))));
  }
  EXPECT_EQ(*sys::fs::getPermissions(Path), Mode);
}

TEST_F(Repair, GitAppliesTheDiffOfSeveralRepairs) {
  std::string Source =
      dynamicKernel("  s[t] = d[t];\n  d[t] = s[blockDim.x - 1 - t];\n",
                    "k<<<1, threads, threads>>>(d, count);");
  Source.pop_back();
  write("my dir/a.cu", Source);
  EXPECT_THAT(lint({"--diff", "-o", "patch"}), exits(1, "", _));
  EXPECT_EQ(read("my dir/a.cu"), Source);
  EXPECT_THAT(run({"git", "apply", "patch"}), exits(0, _, _));
  EXPECT_THAT(lint(), exits(0, "", _));
  EXPECT_THAT(lint({"--diff", "--format=json"}),
              exits(2, "", HasSubstr("--format")));
}

TEST_F(Repair, AHeaderIsEditedUnlessItIsASystemHeader) {
  std::string Helper =
      "__device__ inline void swap(int *s, int *d, int t) {\n" +
      std::string(Racy) + "}\n";
  write("a.cu", "#include <swap.h>\n" + staticKernel("  swap(s, d, t);\n"));
  write("lib/swap.h", Helper);
  EXPECT_THAT(lint({"--fix", "a.cu", "--", "-isystem", "lib"}).Errors,
              HasSubstr("Applied 0 repairs"));
  EXPECT_EQ(read("lib/swap.h"), Helper);
  EXPECT_THAT(lint({"--fix", "a.cu", "--", "-Ilib"}), exits(0, "", _));
  EXPECT_THAT(read("lib/swap.h"), HasSubstr("__syncthreads();"));
}

} // namespace
} // namespace smemlint
