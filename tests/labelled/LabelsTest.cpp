// The labelled cases prove something only if a wrong analysis fails them.

#include "tests/labelled/Labels.h"
#include <gmock/gmock.h>

using namespace testing;

namespace smemlint {
namespace {

/// Starts from an analysis with one full kernel and no finding.
class Labels : public Test {
protected:
  Labels() { Result.Kernels.push_back({.Name = "k", .Where = {"a.cu", 1}}); }

  void addRace(unsigned Line) {
    Finding &Found = Result.Findings.emplace_back();
    Found.CheckName = "cuda-smem-race";
    Found.Where = {"a.cu", Line};
  }

  void addGap(const std::string &Reason) {
    Result.Kernels[0].Extent = Coverage::Partial;
    Result.Kernels[0].Reasons.push_back({.Message = Reason});
  }

  std::string correct(const std::string &Text, bool UsesToolkit = false) {
    return departuresFromLabels({{{"a.cu", Text}}, false, UsesToolkit}, Result);
  }

  /// Line 1 is marked as a race, and \p Rest follows it.
  std::string faulty(const std::string &Rest = "") {
    return departuresFromLabels(
        {{{"a.cu", "f(); // expect: cuda-smem-race\n" + Rest}}, true}, Result);
  }

  AnalysisResult Result;
};

TEST_F(Labels, AFaultGivesExactlyOneFinding) {
  EXPECT_THAT(faulty(), HasSubstr("Expected 1 findings, and got 0"));
  addRace(1);
  EXPECT_EQ(faulty(), "");
  EXPECT_THAT(faulty("// FINDINGS: 1, why"), HasSubstr("remove it"));
  EXPECT_THAT(faulty("// FINDINGS: 2, why"), HasSubstr("and got 1"));
  addRace(1);
  EXPECT_THAT(faulty(), HasSubstr("and got 2"));
  EXPECT_THAT(faulty("// FINDINGS: 2"), HasSubstr("a reason"));
  EXPECT_EQ(faulty("// FINDINGS: 2, why"), "");
}

TEST_F(Labels, EveryFindingMustBeMarked) {
  addRace(1);
  addRace(2);
  EXPECT_THAT(faulty("// FINDINGS: 2, why"), HasSubstr("No `// expect:`"));
}

TEST_F(Labels, AMissThatIsFoundFails) {
  EXPECT_EQ(faulty("// MISSED: why"), "");
  addRace(1);
  EXPECT_THAT(faulty("// MISSED: why"), HasSubstr("remove it"));
}

TEST_F(Labels, ACorrectProgramHasNoDefiniteFinding) {
  addRace(1);
  EXPECT_THAT(correct(""), HasSubstr("Expected 0 findings, and got 1"));
  Result.Findings[0].IsPossible = true;
  EXPECT_EQ(correct(""), "");
}

TEST_F(Labels, EachGapNeedsItsException) {
  addGap("a loop spins");
  EXPECT_THAT(correct(""), EndsWith("\n// PARTIAL: a loop spins\n"));
  EXPECT_THAT(correct("// PARTIAL:"), HasSubstr("gives no reason"));
  EXPECT_EQ(correct("// PARTIAL: spins"), "");
  addGap("unknown asm");
  EXPECT_THAT(correct("// PARTIAL: spins"),
              EndsWith("\n// PARTIAL: unknown asm\n"));
}

TEST_F(Labels, AnExceptionThatDoesNotApplyFails) {
  EXPECT_THAT(correct("// PARTIAL: spins"), HasSubstr("remove it"));
  EXPECT_EQ(correct("// PARTIAL(toolkit): spins"), "");
  EXPECT_THAT(correct("// PARTIAL(toolkit): spins", /*UsesToolkit=*/true),
              HasSubstr("remove it"));
}

TEST_F(Labels, AProgramWithNoKernelFails) {
  Result.Kernels.clear();
  EXPECT_EQ(correct(""), "No kernel was seen.\n");
}

} // namespace
} // namespace smemlint
