// A size must be followed to its launch, or lost: a stale one is a false alarm.

#include "tests/support/TestAnalysis.h"
#include <gmock/gmock.h>

namespace smemlint {
namespace {

using namespace testing;

/// The dynamic bytes of each launch that \p Main makes with too few. A call of
/// launch() needs 256, and `bytes` starts as 64.
std::vector<uint64_t> shortSizes(const std::string &Main) {
  AnalysisResult Result = analyzeSource(R"(
    __global__ void fill() { extern __shared__ int s[]; s[threadIdx.x] = 0; }
    static void launch(int bytes) { fill<<<1, 64, bytes>>>(); }
    int bytes = 64;
    struct Doubler { ~Doubler() { bytes *= 2; } explicit operator bool() const { return true; } };
    struct Plan { int bytes; };
    int main(int argc, char **argv) {)" +
                                        Main + "}");
  EXPECT_THAT(Result.Launches, Not(IsEmpty()));
  std::vector<uint64_t> Sizes;
  for (const Finding &Found : Result.Findings)
    if (!Found.IsPossible)
      Sizes.push_back(Found.Evidence.DynamicBytes);
  return Sizes;
}

TEST(HostValues, ADestructorRunsOnceWhereverItsObjectEnds) {
  for (std::string Code :
       {"{ Doubler d; }", "{ Doubler d; goto out; } out:;",
        "if (Doubler d; argc) {}", "if (Doubler d{}) {}",
        "for (Doubler d; false;) {}", "switch (Doubler d; argc) {}",
        "Doubler *d = new Doubler; delete d;"})
    EXPECT_THAT(shortSizes(Code + "launch(bytes);"), ElementsAre(128)) << Code;
}

TEST(HostValues, ADestructorDoesNotRunEarly) {
  EXPECT_THAT(shortSizes("Doubler d; goto next; next: launch(bytes);"),
              ElementsAre(64));
  EXPECT_THAT(shortSizes("if (Doubler d; argc) launch(bytes);"),
              ElementsAre(64));
}

TEST(HostValues, AnObjectOnTheHeapHasItsInitialiser) {
  EXPECT_THAT(shortSizes("Plan *p = new Plan{128}; launch(p->bytes);"),
              ElementsAre(128));
  EXPECT_THAT(shortSizes("int *p = new int[2]{256, 128}; launch(p[1]);"),
              ElementsAre(128));
  EXPECT_THAT(
      shortSizes(
          "Plan *p = (Plan *)calloc(1, sizeof *p); launch(p->bytes + 128);"),
      ElementsAre(128));
}

TEST(HostValues, AStoreThroughAPointerThatIsNotResolvedLeavesNothingStale) {
  EXPECT_THAT(shortSizes("int sizes[1] = {64}; *(int *)((size_t)sizes ^ (argc "
                         "- 1)) = 256; launch(sizes[0]);"),
              IsEmpty());
}

TEST(HostValues, ALateTripLeavesNothingStale) {
  EXPECT_THAT(shortSizes("for (int i = 0; i < 1000; ++i) if (i == 900) bytes = "
                         "256; launch(bytes);"),
              IsEmpty());
}

TEST(HostValues, AVariableDeclaredInALoopDoesNotKeepItsLastValue) {
  EXPECT_THAT(shortSizes("for (int i = 0; i < 2; ++i) { int n; if (i == 0) n = "
                         "64; else launch(n); }"),
              IsEmpty());
}

} // namespace
} // namespace smemlint
