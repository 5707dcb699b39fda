// The verdicts, on what a GPU printed for testdata/verify/faults.cu.

#include "runtime-verify/runner/GpuVerdict.h"
#include "runtime-verify/runner/Text.h"
#include "gmock/gmock.h"

using namespace testing;

namespace smemlint::runner {
namespace {

std::string recording(const char *Name) {
  return loadText(concat(SMEMLINT_SOURCE_DIR "/testdata/verify/", Name))
      .value_or("");
}

class Recorded : public Test {
protected:
  Recorded() {
    EXPECT_EQ(parse(recording("faults.plan"), Whole), "");
    EXPECT_EQ(parse(recording("faulty.results"), Faulty), "");
    EXPECT_EQ(parse(recording("correct.results"), Correct), "");
  }

  /// A finding and its runs, for a test to alter.
  struct Sample {
    Case TheCase;
    std::vector<runner::Run> Runs;
    unsigned DeviceArch;

    ExplainedVerdict judged() const { return judge(TheCase, Runs, DeviceArch); }
  };

  Sample sample(std::string_view Kernel, const Results &Seen) const {
    size_t I = 0;
    while (!contains(Whole.Cases.at(I).Kernel, Kernel))
      ++I;
    return {Whole.Cases[I], Seen.Runs.at(I), Seen.DeviceArch};
  }

  Plan Whole;
  Results Faulty, Correct;
};

auto isJudged(GpuVerdict Result, const char *Evidence) {
  return FieldsAre(Result, HasSubstr(Evidence), _);
}

/// Each kernel, and how its evidence starts.
constexpr std::pair<const char *, const char *> Kernels[] = {
    {"mirror", "racecheck: "},
    {"countAfterClear", "trace: thread"},
    {"leftNeighbour", "trace: thread 0 read"},
    {"countAsBytes", "memcheck: Invalid __shared__ write"},
    {"carveAfterFlags", "memcheck: Invalid __shared__ write"},
    {"staticAndDynamic<1024>", "driver: refused the launch"},
    {"staticAndDynamic<2048>", "driver: refused an opt-in"},
    {"twoArrays", "trace: thread"},
    {"spareSlots", "trace: thread"},
    {"barrierForSome", "synccheck: Divergent"}};

TEST_F(Recorded, EveryKindOfFaultIsConfirmed) {
  for (auto [Kernel, Evidence] : Kernels) {
    Sample Real = sample(Kernel, Faulty);
    bool HasFix = Real.TheCase.Variants.size() == 2;
    EXPECT_THAT(Real.judged(), FieldsAre(HasFix ? GpuVerdict::FixVerified
                                                : GpuVerdict::Confirmed,
                                         StartsWith(Evidence), _))
        << Kernel;
  }
}

TEST_F(Recorded, AFalseWitnessOnCorrectCodeIsNotReproduced) {
  for (auto [Kernel, Evidence] : Kernels)
    EXPECT_EQ(sample(Kernel, Correct).judged().Result,
              GpuVerdict::NotReproduced)
        << Kernel;
}

TEST_F(Recorded, AnotherCrashIsInconclusive) {
  EXPECT_THAT(sample("crashesFirst", Faulty).judged(),
              isJudged(GpuVerdict::Inconclusive, "crashed"));
}

TEST_F(Recorded, EvidenceAtOtherLinesConfirmsNothing) {
  for (const char *Kernel : {"mirror", "countAsBytes", "barrierForSome"}) {
    Sample Moved = sample(Kernel, Faulty);
    Variant &Flagged = Moved.TheCase.Variants.front();
    Flagged.Own = Flagged.Other = {{{"faults.cu", 1, 2}}};
    EXPECT_EQ(Moved.judged().Result, GpuVerdict::Inconclusive) << Kernel;
  }
}

TEST_F(Recorded, EvidenceOfAnotherKindConfirmsNothing) {
  Sample Misaligned = sample("carveAfterFlags", Faulty);
  Misaligned.TheCase.Kind = Fault::Bounds;
  EXPECT_THAT(Misaligned.judged(),
              isJudged(GpuVerdict::Inconclusive, "another fault"));
}

TEST_F(Recorded, ALimitOfAnotherCardIsNotAcquitted) {
  Sample Fits = sample("staticAndDynamic<2048>", Correct);
  Fits.TheCase.TargetArch = 75;
  EXPECT_THAT(Fits.judged(), isJudged(GpuVerdict::Inconclusive, "sm_75"));
}

TEST_F(Recorded, AFixFailsIfTheFaultStaysOrItsRunDoesNotFinish) {
  Sample Real = sample("mirror", Faulty);
  auto WithFixedRun = [&](const CommandResult &End) {
    Sample Altered = Real;
    for (runner::Run &Each : Altered.Runs)
      if (Each.IsFixed && Each.How == Method::Sanitizer)
        Each.End = End;
    return Altered.judged();
  };
  // The flagged variant was built, run plain, and then run under racecheck.
  EXPECT_THAT(WithFixedRun(Real.Runs.at(2).End),
              FieldsAre(GpuVerdict::FixFailed, _, HasSubstr("races with")));
  EXPECT_THAT(WithFixedRun({-9, true}),
              FieldsAre(GpuVerdict::FixFailed, _, HasSubstr("time limit")));
}

TEST_F(Recorded, NoRunNoVerdict) {
  Sample Unrun = sample("mirror", Faulty);
  Unrun.Runs.clear();
  EXPECT_EQ(Unrun.judged().Result, GpuVerdict::Inconclusive);
  Unrun.Runs = {{.End = {1, false, "a.cu(3): error: expected a \";\""}}};
  EXPECT_THAT(Unrun.judged(), isJudged(GpuVerdict::CouldNotBuild, "a.cu(3)"));
}

TEST_F(Recorded, FilesReadBackAsTheyWereWritten) {
  EXPECT_EQ(print(Whole), recording("faults.plan"));
  EXPECT_EQ(print(Faulty), recording("faulty.results"));
  EXPECT_EQ(mismatch(Whole, Faulty), "");
}

TEST(Records, AnotherVersionOrACutFileIsRefused) {
  Results Seen;
  EXPECT_THAT(parse("smemlint-results 2\n", Seen), HasSubstr("version is 2"));
  std::string Text = recording("faulty.results");
  EXPECT_THAT(parse(Text.substr(0, Text.size() / 2), Seen),
              StartsWith("line "));
  EXPECT_THAT(parse(recording("faults.plan"), Seen),
              HasSubstr("expected 'smemlint-results'"));
}

} // namespace
} // namespace smemlint::runner
