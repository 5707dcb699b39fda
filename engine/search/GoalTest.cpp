#include "engine/host/Explorer.h"
#include "engine/search/GoalSearch.h"
#include "engine/search/KernelExplorer.h"
#include "engine/search/ProvidedInputs.h"
#include "tests/support/TestProgram.h"
#include "gmock/gmock.h"

namespace smemlint {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// A kernel `k(n, p)` with \p Body, launched with a free `n` and 64 threads.
class Kernel {
public:
  explicit Kernel(const std::string &Body, const std::string &Grid = "1",
                  const std::string &Before = "")
      : P({"shared int @s[64]\ndynamic int @d[]\n"
           "kernel @k(i32 %n, ptr %p) {\n%t = Cast(ThreadX)\n" +
           Body + "\n}\nfunction @run(i32 %n) {\n" + Before +
           "\nLaunch(@k, Cast.u32(" + Grid +
           "), 1, 1, 64, 1, 1, 0, %n, Allocate)\n}"}),
        Host(explore(P.linked(), P.function("run"), true, 0, {})),
        Alone(isolate(Host, Host.Launches.at(0))), Search(Alone.Terms),
        Maker(P.linked(), Alone.Launches[0], Search), Goals(Maker) {
    EXPECT_TRUE(Maker.isReachable());
    uint64_t Work = 0;
    Maker.learn(
        exploreKernel(P.linked(), Alone.Launches[0], Alone.Terms, Work));
    Round = Maker.variants(false).at(0);
  }

  /// The scenarios that the search asks for, if each of them reaches all.
  std::vector<Scenario> pursue() {
    std::vector<Scenario> Asked;
    Gaps = Goals.pursue(
        Round, [](const Goal &) { return false; },
        [&](const Scenario &Given) {
          Asked.push_back(Given);
          for (const Goal &One : Maker.kernel().Goals)
            Goals.noteSite(One.SiteKey, One.Repeated);
          return true;
        });
    return Asked;
  }
  void reachFirstTrips() {
    for (const Goal &One : Maker.kernel().Goals)
      Goals.noteSite(One.SiteKey, 0);
  }
  ProvidedInputs provided() { return {Maker, Round}; }

  TestProgram P;
  Exploration Host, Alone;
  InputSearch Search;
  ScenarioMaker Maker;
  GoalSearch Goals;
  Scenario Round;
  Assumptions Gaps;
};

/// The kernel's `n`; 0 if there is no scenario.
int64_t countOf(const std::optional<Scenario> &Given) {
  return Given ? Given->Call.Fields[0].Bits : 0;
}

TEST(Goals, TheKernelsOwnTestPicksTheInput) {
  EXPECT_EQ(countOf(Kernel("If(%n == 7, Load(@s))").pursue().at(0)), 7);
}

TEST(Goals, ATestOfTheBlockPicksTheBlock) {
  EXPECT_EQ(
      Kernel("If(BlockX == 5, Barrier())", "9").pursue().at(0).BlockIndex.X,
      5U);
}

TEST(Goals, CodeThatTheHostsGuardsRuleOutIsNoGap) {
  Kernel K("If(%n == 7, Load(@s))", "1", "If(%n < 100, Exit)");
  EXPECT_THAT(K.pursue(), IsEmpty());
  EXPECT_TRUE(K.Gaps.empty());
}

TEST(Goals, CodeThatTheBudgetKeepsFromRunningIsAGap) {
  Kernel K("If(%n == 7, Load(@s))");
  Assumptions Gaps = K.Goals.pursue(
      K.Round, [](const Goal &) { return false; },
      [](const Scenario &) { return false; });
  EXPECT_THAT(K.P.describe(Gaps), ElementsAre("UnreachedAccess at Load(@s)"));
}

TEST(Goals, ALoopIsMadeToGoRoundAgain) {
  Kernel K("%i = 0\nLoop(%i < %n, Load(@s), %i = %i + 100000)");
  K.reachFirstTrips();
  EXPECT_GT(countOf(K.pursue().at(0)), 100000);
}

TEST(Goals, AnInputThatSwitchesABarrierOffIsTried) {
  Kernel K("If(%n != 3, Barrier())\nLoad(@s)");
  llvm::SmallVector<int64_t> Counts;
  K.Goals.bypassBarriers(K.Round, [&](const Scenario &Given) {
    Counts.push_back(countOf(Given));
    return true;
  });
  EXPECT_THAT(Counts, ElementsAre(3));
}

TEST(OrdinaryInputs, KeepToTheKernelsAssertions) {
  EXPECT_LE(countOf(Kernel("If(%n > 16, Exit)\nLoad(@s)").Round), 16);
}

const std::string TestsIndex = "If(Cast.i32(BlockX) * 64 + %t < %n, Load(@s))";

TEST(OrdinaryInputs, APartialBlockNeedsATestAndAGridThatRoundsUp) {
  auto Partial = [](const std::string &Body, const std::string &Grid) {
    return countOf(Kernel(Body, Grid).provided().partialBlock()) % 64;
  };
  EXPECT_EQ(Partial(TestsIndex, "(%n + 63) / 64"), 40);
  EXPECT_EQ(Partial(TestsIndex, "%n / 64 + 1"), 40);
  EXPECT_EQ(Partial(TestsIndex, "%n / 64"), 0);
  EXPECT_EQ(Partial("Load(@s)", "(%n + 63) / 64"), 0);
}

TEST(OrdinaryInputs, KeepToTheStepOfALoopThatTestsNothingInside) {
  Kernel K(TestsIndex + "\n%i = 0\nLoop(%i < %n, Load(@s), %i = %i + 32)",
           "(%n + 63) / 64");
  EXPECT_EQ(countOf(K.provided().partialBlock()) % 64, 32);
}

TEST(OrdinaryInputs, ACountIsOddOnlyIfThatMisalignsAndNothingHalvesIt) {
  std::string Carves = "Load.i64(@d + 4 * %n)";
  EXPECT_EQ(countOf(Kernel(Carves).provided().oddCounts(false)) % 2, 1);
  EXPECT_FALSE(Kernel("Load.i32(@d + 4 * %n)").provided().oddCounts(false));
  EXPECT_FALSE(
      Kernel(Carves + "\nLoad(@s + %n / 2)").provided().oddCounts(false));
}

} // namespace
} // namespace smemlint
