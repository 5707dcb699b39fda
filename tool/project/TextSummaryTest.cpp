#include "tool/project/TextSummary.h"
#include "gmock/gmock.h"

using namespace testing;

namespace smemlint {
namespace {

TEST(TextSummary, IgnoresCommentsAndStrings) {
  TextSummary Found = summarizeText(R"source(
// __global__ <<<
/* #include "a.h" __global__ */
const char *Text = "__global__ \" <<<", *Raw = R"x(" __global__ )" )x";
#define __global__
int Big = 1'000; char Quote = '"';
#  include <b/c.h> // "d.h"
)source");
  EXPECT_FALSE(Found.hasCuda());
  EXPECT_THAT(Found.Includes, ElementsAre(FieldsAre("b/c.h", true, false)));
}

TEST(TextSummary, SeesLaunchesInEverySpelling) {
  EXPECT_TRUE(summarizeText("void f() { k<<<1, 1>>>(); }").HasLaunch);
  EXPECT_TRUE(summarizeText("void f() { k << <1, 1 >> >(); }").HasLaunch);
  EXPECT_TRUE(
      summarizeText("void f() { cudaLaunchKernelEx(&c, k); }").HasLaunch);
  EXPECT_FALSE(summarizeText("void f() { out << 1; }").HasLaunch);
}

TEST(TextSummary, TellsDefinitionsFromDeclarationsAndUses) {
  TextSummary Found = summarizeText(R"(
namespace n { extern "C" {
void declared(int);
__global__ void __launch_bounds__(32) kernel() {
#if A
  if (a) {
#else
  if (b) {
#endif
  }
}
static void hidden() { used(); }
} }
void Solver::run() const {}
int main() {}
)");
  EXPECT_THAT(Found.Defines, UnorderedElementsAre("kernel", "run"));
  EXPECT_THAT(Found.Declares, ElementsAre("declared"));
  EXPECT_TRUE(Found.Uses.contains("used"));
  EXPECT_TRUE(Found.HasMain);
}

TEST(TextSummary, SurvivesTextThatEndsAnywhere) {
  llvm::StringRef Text = "#include \"a.h\"\nR\"(x)\" '\\'' /* c */ \\\n k<<<";
  for (size_t Size = 0; Size <= Text.size(); ++Size)
    EXPECT_FALSE(summarizeText(Text.take_front(Size).str()).HasKernel);
}

TEST(TextSummary, CapitalsNameAFunctionUnlessAnotherNameDoes) {
  TextSummary Found =
      summarizeText("void FFT(int n) {}\nAPI(1) void solve(int n) {}");
  EXPECT_THAT(Found.Defines, UnorderedElementsAre("FFT", "solve"));
}

TEST(TextSummary, AHipHeaderUnderATestDoesNotRuleOutCuda) {
  auto IsForHip = [](const std::string &Above) {
    return summarizeText(Above + "\n#include <hip/hip_runtime.h>\n")
        .isForOtherPlatform();
  };
  EXPECT_TRUE(IsForHip(""));
  EXPECT_TRUE(IsForHip("#ifndef MY_HIP_HEADER_H"));
  EXPECT_FALSE(IsForHip("#ifdef USE_HIP"));
  EXPECT_FALSE(IsForHip("#if defined(__CUDACC__)\n#else"));
}

} // namespace
} // namespace smemlint
