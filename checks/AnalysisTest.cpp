// What labels cannot say: certainty, witnesses, wording and coverage.

#include "checks/Checks.h"
#include "tests/support/TestAnalysis.h"
#include <gmock/gmock.h>

namespace smemlint {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

std::vector<std::string> definite(const AnalysisResult &Result) {
  std::vector<std::string> Messages;
  for (const Finding &F : Result.Findings)
    if (!F.IsPossible)
      Messages.push_back(F.Message);
  return Messages;
}

const std::string StagesRow = R"(
  __global__ void stage(const float *in, float *out, int cols) {
    extern __shared__ float row[];
    for (int i = threadIdx.x; i < cols; i += blockDim.x) row[i] = in[i];
    __syncthreads();
    if (threadIdx.x == 0) *out = row[cols - 1];
  }
)";

TEST(Analysis, WitnessesAnOverrunWithItsThreadAndBytes) {
  AnalysisResult Result = analyzeSource(R"(
    __global__ void blur(float *out, int n) {
      extern __shared__ float tile[];
      out[threadIdx.x] = tile[threadIdx.x + 1] = n;
    }
    void run(float *out) { blur<<<4, 128, 128 * sizeof(float)>>>(out, 7); }
  )");
  ASSERT_THAT(definite(Result),
              testing::ElementsAre(
                  "write of 'tile[128]' is past the end of dynamic shared "
                  "memory, which holds 128 'float' elements"));
  const Witness &W = Result.Findings[0].Evidence;
  EXPECT_EQ(W.Block, Dim3{128});
  EXPECT_EQ(W.DynamicBytes, 512U);
  EXPECT_EQ(W.NeededBytes, 516U);
  EXPECT_EQ(W.Accesses.at(0).Thread.X, 127U);
  EXPECT_EQ(W.Arguments.at(0).Fields.at(0).Buffer, 0U);
  EXPECT_EQ(W.Arguments.at(1).Fields.at(0).Bits, 7);
}

TEST(Analysis, UnboundedSizeIsPossibleAndNamesItsThreshold) {
  AnalysisResult Result = analyzeSource(StagesRow + R"(
    void run(float *in, float *out, int cols) { stage<<<1, 256, cols * sizeof(float)>>>(in, out, cols); }
  )",
                                        {.SeeksPossible = true});
  ASSERT_EQ(Result.Findings.size(), 1U);
  EXPECT_TRUE(Result.Findings[0].IsPossible);
  EXPECT_EQ(Result.Findings[0].CheckName, "cuda-smem-missing-opt-in");
  EXPECT_THAT(Result.Findings[0].Message,
              HasSubstr("fails when 'cols' > 12288"));
}

TEST(Analysis, AssumptionBoundsAnInputAsAGuardWould) {
  std::string Source = StagesRow + R"(
    void run(float *in, float *out, int cols) { stage<<<1, 256, cols * sizeof(float)>>>(in, out, cols); }
  )";
  auto UpTo = [&](int64_t Most) {
    return analyzeSource(Source, {.Facts = {{"cols", 0, ir::Op::Le, Most}},
                                  .SeeksPossible = true});
  };
  EXPECT_THAT(UpTo(12288).Findings, IsEmpty());
  EXPECT_THAT(definite(UpTo(16384)),
              testing::ElementsAre(HasSubstr("asks for 65536 bytes")));
}

TEST(Analysis, LimitIsPerArchitecture) {
  std::string Source = StagesRow + R"(
    void run(float *in, float *out) {
      cudaFuncSetAttribute(stage, cudaFuncAttributeMaxDynamicSharedMemorySize, 131072);
      stage<<<1, 256, 131072>>>(in, out, 32768);
    }
  )";
  EXPECT_THAT(definite(analyzeSource(Source)), IsEmpty());
  EXPECT_THAT(definite(analyzeSource(Source, {}, {80, 90})), IsEmpty());
  EXPECT_THAT(definite(analyzeSource(Source, {}, {80, 86})),
              testing::ElementsAre(HasSubstr("sm_86 allows at most 101376")));
}

TEST(Analysis, FallbackChosenByTheLastErrorIsNoFault) {
  EXPECT_THAT(definite(analyzeSource(StagesRow + R"(
    int main() {
      float *p; cudaMalloc(&p, 1 << 20);
      cudaFuncSetAttribute(stage, cudaFuncAttributeMaxDynamicSharedMemorySize, 400000);
      if (cudaGetLastError() == cudaSuccess) stage<<<1, 256, 400000>>>(p, p, 100000);
      else stage<<<1, 256, 4000>>>(p, p, 1000);
    }
  )")),
              IsEmpty());
}

TEST(Analysis, SolverFindsInputsThatNoRoundNumberGives) {
  AnalysisResult Result = analyzeSource(StagesRow + R"(
    void run(float *in, float *out, int cols) {
      if (cols * 3 + 11 == 1022) stage<<<1, 64, cols>>>(in, out, cols);
    }
  )");
  EXPECT_THAT(definite(Result),
              testing::ElementsAre(HasSubstr("gives 337 bytes")));
}

TEST(Analysis, UnknownCallIsSilentAndCounted) {
  AnalysisResult Result = analyzeSource(R"(
    __device__ void elsewhere();
    __global__ void flip(int *out) {
      __shared__ int s[64];
      s[threadIdx.x] = threadIdx.x;
      elsewhere();
      out[threadIdx.x] = s[63 - threadIdx.x];
    }
    void run(int *out) { flip<<<1, 64>>>(out); }
  )");
  EXPECT_THAT(Result.Findings, IsEmpty());
  ASSERT_EQ(Result.Kernels.size(), 1U);
  EXPECT_EQ(Result.Kernels[0].Extent, Coverage::Partial);
  EXPECT_THAT(Result.Kernels[0].Reasons.at(0).Message,
              HasSubstr("'elsewhere'"));
}

TEST(Analysis, TemplateThatIsNeverInstantiatedIsNotClean) {
  AnalysisResult Result = analyzeSource("template <int N> __global__ void k() "
                                        "{ __shared__ int s[N]; s[N] = 0; }");
  ASSERT_EQ(Result.Kernels.size(), 1U);
  EXPECT_EQ(Result.Kernels[0].Extent, Coverage::None);
}

TEST(Analysis, LastTripOfALongLoopIsRun) {
  EXPECT_THAT(definite(analyzeSource(R"(
    __global__ void k(int *out) {
      __shared__ int s[1000];
      for (long i = 0; i <= 1000000000; ++i) s[i / 1000000] = 1;
    }
    void run(int *out) { k<<<1, 1>>>(out); }
  )")),
              testing::ElementsAre(HasSubstr("'s[1000]' is past the end")));
}

TEST(Analysis, AssumedBlockDecidesForAKernelThatNothingLaunches) {
  llvm::StringRef Source =
      "__global__ void k() { __shared__ int s[128]; s[threadIdx.x] = 0; }";
  EXPECT_THAT(definite(analyzeSource(Source)), IsEmpty());
  EXPECT_THAT(definite(analyzeSource(Source, {.AssumedBlock = Dim3{256}})),
              testing::ElementsAre(HasSubstr("'s[128]' is past the end")));
}

TEST(Analysis, ExplicitInstantiationOfAHeadersTemplateIsACaller) {
  ParseRequest Request = testRequest(R"(
    #include "launch.h"
    template void run<float>(float *);
  )");
  Request.Toolkit.clear();
  Request.Overlay["/test/launch.h"] = StagesRow + R"(
    static void launch(float *p, int bytes) { stage<<<1, 64, bytes>>>(p, p, 64); }
    template <class T> void run(T *p) { launch(p, 64); }
  )";
  ir::Unit Unit = llvm::cantFail(parse(Request)).Unit;
  EXPECT_THAT(definite(analyze({&Unit}, allChecks(), {})),
              testing::ElementsAre(HasSubstr("gives 64 bytes")));
}

TEST(Analysis, RankOfAGroupDoesNotMakeTheBlockThreeDimensional) {
  EXPECT_THAT(definite(analyzeSource(R"(
    #include <cooperative_groups.h>
    __global__ void flip(int *data) {
      __shared__ int s[1024];
      int t = cooperative_groups::this_thread_block().thread_rank();
      s[t] = data[t];
      data[t] = s[blockDim.x - 1 - t];
    }
    void run(int *p, int threads) { flip<<<1, threads>>>(p); }
    int main() {}
  )")),
              testing::ElementsAre(HasSubstr("no barrier")));
}

/// Correct programs, each reduced from a false alarm on real code.
class CorrectProgram
    : public testing::TestWithParam<std::pair<const char *, const char *>> {};

TEST_P(CorrectProgram, HasNoDefiniteFinding) {
  AnalysisResult Result = analyzeSource(StagesRow + GetParam().second);
  EXPECT_THAT(definite(Result), IsEmpty());
  EXPECT_THAT(Result.Launches, testing::Not(IsEmpty()));
}

const std::pair<const char *, const char *> CorrectPrograms[] = {
    {"SizeThatOnlyTheCallerKnows", R"(
      void run(float *p, int bytes) { stage<<<1, 64, bytes>>>(p, p, 5000); })"},
    {"WidthChosenByAString", R"(
      #include <string>
      int main() {
        float *p; cudaMalloc(&p, 4096);
        std::string type = "f32";
        stage<<<1, 64, 256 * (type == "f32" ? 4 : 2)>>>(p, p, 256);
      })"},
    {"SizesFilteredByASet", R"(
      #include <set>
      int main() {
        float *p; cudaMalloc(&p, 4096);
        const std::set<int> supported{64, 128};
        for (int cols : {64, 128, 256})
          if (supported.count(cols)) stage<<<1, 32, 512>>>(p, p, cols);
      })"},
    {"RefusedOptInIsCaught", R"(
      void run(float *p, int cols) {
        if (cudaFuncSetAttribute(stage, cudaFuncAttributeMaxDynamicSharedMemorySize, cols * 4)) throw 1;
        stage<<<1, 256, cols * 4>>>(p, p, cols);
      }
      int main() {
        float *p; cudaMalloc(&p, 1 << 20);
        try { run(p, 65536); } catch (int) { run(p, 8192); }
      })"},
    {"RowsOfALoadedLength", R"(
      __global__ void rows(const int *length, float *out) {
        extern __shared__ float all[];
        float *own = all + threadIdx.x * (*length + 1);
        own[0] = out[threadIdx.x];
        out[threadIdx.x] = own[0];
      }
      void run(int *length, float *p) { rows<<<1, 64, 8192>>>(length, p); })"},
    {"IdleThreadsAddZero", R"(
      __global__ void fold(float *data) {
        __shared__ float s[128];
        int t = threadIdx.x;
        s[t] = data[t];
        __syncthreads();
        for (int half = 64; half > 0; half /= 2) {
          if (t >= half) s[t - half] += t < 2 * half ? s[t] : 0.0f;
          __syncthreads();
        }
        if (t == 0) *data = s[0];
      }
      void run(float *p) { fold<<<1, 128>>>(p); })"},
    {"WarpSizeFromAnUnseenCaller", R"(
      __global__ void perWarp(int *out) {
        __shared__ int s[4][32];
        int *own = &s[0][0] + threadIdx.y * 32;
        own[threadIdx.x] = out[threadIdx.x];
        __syncwarp();
        out[threadIdx.x] = own[threadIdx.x ^ 1];
      }
      void run(int *p, int warpSize, int warps) { perWarp<<<1, dim3(warpSize, warps)>>>(p); }
      int main() {})"}};

INSTANTIATE_TEST_SUITE_P(Analysis, CorrectProgram,
                         testing::ValuesIn(CorrectPrograms),
                         [](const auto &Info) { return Info.param.first; });

} // namespace
} // namespace smemlint
