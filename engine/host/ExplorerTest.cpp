#include "engine/host/Explorer.h"
#include "engine/host/Launchers.h"
#include "tests/support/TermText.h"
#include "tests/support/TestProgram.h"
#include "llvm/Support/FormatVariadic.h"
#include "gmock/gmock.h"

namespace smemlint {
namespace {

using ir::Op;
using testing::ElementsAre;
using testing::IsEmpty;

/// Explores a function `run(n, m)`, which has the locals &x and &y. It can
/// launch the kernel `k` with a size by calling `go`.
class Explored {
public:
  explicit Explored(const std::string &Body, const std::string &Others = "",
                    unsigned Arch = 0, llvm::ArrayRef<InputFact> Facts = {})
      : P({R"(
          shared int @table[256]
          kernel @k() = Load(@table)
          function @go(u64 %bytes) = Launch(@k, 1, 1, 1, 32, 1, 1, %bytes)
          function @run(u64 %n, u64 %m) local &x[32] local &y[32] {
          )" +
           Body + "\n}\n" + Others}),
        Host(explore(P.linked(), P.function("run"), true, Arch, Facts)) {}

  std::string show(Term T) const { return termText(Host.Terms, T); }

  /// Each launch as "BYTES if GUARD if GUARD".
  std::vector<std::string> launches() const {
    std::vector<std::string> All;
    for (const HostLaunch &Launch : Host.Launches) {
      All.push_back(show(Launch.Bytes));
      for (Term Guard : Launch.Guards)
        All.back() += " if " + show(Guard);
    }
    return All;
  }

  const HostLaunch &only() const {
    SMEMLINT_ASSERT(Host.Launches.size() == 1);
    return Host.Launches[0];
  }
  std::string bytes() const { return show(only().Bytes); }
  std::vector<std::string> assumed() const {
    return P.describe(only().Assumed);
  }

  TestProgram P;
  Exploration Host;
};

TEST(Launches, HaveTheirShapeArgumentsAndCallers) {
  Explored E("Store(&x + 8, %m); Call(@wrapper, Cast.u32(%n), &x)", R"(
    kernel @scale(u32 %count, ptr %options aggregateBytes=16) {}
    function @wrapper(u32 %count, ptr %options) =
      Launch(@scale, %count / 64, 2, 1, 64, 1, 1, 16:u64 * 4, %count, %options))");
  const HostLaunch &Launch = E.only();
  EXPECT_EQ(Launch.Kernel->name(), "scale");
  EXPECT_EQ(E.show(Launch.Grid[0]), "(n / 64)");
  EXPECT_EQ(E.show(Launch.Grid[1]), "2");
  EXPECT_EQ(E.show(Launch.Block[0]), "64");
  EXPECT_EQ(E.bytes(), "64");
  EXPECT_EQ(E.P.textAt(Launch.Size), "16:u64 * 4");
  EXPECT_EQ(E.show(Launch.Arguments[0].Fields[0].second), "n");
  ASSERT_EQ(Launch.Arguments[1].Fields.size(), 1U);
  EXPECT_EQ(Launch.Arguments[1].Fields[0].first, 8U);
  EXPECT_EQ(E.show(Launch.Arguments[1].Fields[0].second), "m");
  ASSERT_EQ(Launch.Where.Steps.size(), 2U);
  EXPECT_EQ(E.P.textAt(Launch.Where.Steps[1].Where),
            "Call(@wrapper, Cast.u32(%n), &x)");
  EXPECT_THAT(E.assumed(), IsEmpty());
}

TEST(Launches, ArgumentsMayComeInAnArrayOfAddresses) {
  Explored E(R"(
    Store(&x, 7); Store(&x + 8, %n); Store(&y, &x); Store(&y + 8, &x + 8)
    Launch[hasArgumentArray](@pair, 1, 1, 1, 1, 1, 1, 0, &y))",
             "kernel @pair(i32 %a, u64 %b) {}");
  EXPECT_EQ(E.show(E.only().Arguments[0].Fields[0].second), "7");
  EXPECT_EQ(E.show(E.only().Arguments[1].Fields[0].second), "n");
}

TEST(Launches, APointerLaunchesEachKernelThatItMayHold) {
  Explored E("Launch(If.ptr(%n < 8, @k, @other), 1, 1, 1, 1, 1, 1, 4)",
             "kernel @other() {}");
  ASSERT_THAT(E.launches(), ElementsAre("4 if (n < 8)", "4 if !(n < 8)"));
  EXPECT_EQ(E.Host.Launches[1].Kernel->name(), "other");
}

TEST(Launches, AGraphsNodeThatIsReplacedNeverRuns) {
  EXPECT_THAT(Explored(R"(
    Launch[AddsNode](@k, 1, 1, 1, 1, 1, 1, 4)
    Launch[ReplacesNode](@k, 1, 1, 1, 1, 1, 1, 8))")
                  .launches(),
              ElementsAre("8"));
}

TEST(Launches, ALoopRecordsEachSizeOnceAndAdmitsToDroppingSome) {
  EXPECT_THAT(
      Explored("%i = 0:u64; Loop(%i < 9, Call(@go, %i % 2), %i = %i + 1)")
          .launches(),
      ElementsAre("0", "1"));
  Explored Many("%i = 0:u64; Loop(%i < 99, Call(@go, %i), %i = %i + 1)");
  EXPECT_LT(Many.Host.Launches.size(), 99U);
  EXPECT_TRUE(Many.Host.Launches[0].Assumed.has(Assumption::DroppedLaunches));
}

TEST(PathConditions, AnExitOrAReturnGuardsWhatFollows) {
  EXPECT_THAT(Explored(R"(
    If(%n > 64, Exit)
    If(%m == 0, Jump[^out])
    Call(@go, %n)
    ^out:
    Call(@go, %m))")
                  .launches(),
              ElementsAre("n if !(64 < n) if !(m == 0)", "m if !(64 < n)"));
}

TEST(PathConditions, ArmsThatMeetAgainLeaveAChoiceAndNoGuard) {
  EXPECT_THAT(
      Explored("%s = %m; If(%n < 8, %s = %n); Call(@go, %s)").launches(),
      ElementsAre("((n < 8) ? n : m)"));
}

TEST(PathConditions, ATestThatThePathDecidesIsNotMadeAgain) {
  EXPECT_THAT(Explored("If(%n == 1, If(%n == 2, Call(@go, %m), Call(@go, %n)))")
                  .launches(),
              ElementsAre("n if (n == 1)"));
}

TEST(PathConditions, AFactAboutAnInputIsAGuard) {
  InputFact Fact = {"n", 32, Op::Eq, 0};
  EXPECT_THAT(Explored("Call(@go, %n)", "", 0, Fact).launches(),
              ElementsAre(testing::HasSubstr("if ((n % 32) == 0)")));
}

TEST(Loops, KnownTripsAreRunAndTheRestAreWidened) {
  auto SumOf = [](const std::string &Trips) {
    return Explored("%s = %i = 0:u64; Loop(%i < " + Trips +
                    ", %s = %s + %i, %i = %i + 1); Call(@go, %s)")
        .bytes();
  };
  EXPECT_EQ(SumOf("10"), "45");
  EXPECT_EQ(SumOf("100000"), "lost");
}

TEST(Heap, AValueSurvivesStoresAndCopies) {
  EXPECT_EQ(Explored(R"(
    %p = Allocate
    Store(%p + 8, %n)
    Copy(&x, %p, 16)
    Fill(%p, 0, 16)
    Call(@go, Load.u64(&x + 8) + Load.u64(%p + 8)))")
                .bytes(),
            "n");
}

TEST(Heap, AStoreThroughAChoiceOfPointersChangesEachConditionally) {
  EXPECT_EQ(Explored(R"(
    Store(&x, %n); Store(&y, %n)
    Store(If.ptr(%n < 8, &x, &y), %m)
    Call(@go, Load.u64(&x)))")
                .bytes(),
            "((n < 8) ? m : n)");
}

TEST(Heap, AnInputMayIndexASmallTable) {
  std::string Table = "Store(&x, 4:u64); Store(&x + 8, 6:u64)\n";
  EXPECT_EQ(Explored(Table + "Call(@go, Load.u64(&x + %n))").bytes(),
            "((n == 0) ? 4 : ((n == 8) ? 6 : lost))");
  EXPECT_EQ(
      Explored(Table + "Store(&x + %n, %m); Call(@go, Load.u64(&x))").bytes(),
      "lost");
}

TEST(Heap, OnlyMainFindsAWrittenVariableAtItsInitialValue) {
  Explored E("Call(@go, Load.u64(@size))", R"(
    host long @size = {0 = 64:u64}
    function @set() = Store(@size, 1:u64)
    function @main() = Call(@run, 0:u64, 0:u64))");
  EXPECT_EQ(E.bytes(), "lost");
  Exploration Whole = explore(E.P.linked(), E.P.function("main"), true, 0, {});
  EXPECT_EQ(Whole.Terms.valueOf(Whole.Launches.at(0).Bytes), 64);
}

TEST(OptIns, OneAppliesToLaterLaunchesOfItsKernel) {
  Explored E("Call(@go, %n); SetAttribute(@k, 8, 65536); Call(@go, %n)");
  ASSERT_EQ(E.Host.Launches.size(), 2U);
  EXPECT_EQ(E.show(E.Host.Launches[0].OptInPlusOne), "0");
  EXPECT_TRUE(E.Host.Launches[0].AttemptIsLate);
  EXPECT_EQ(E.show(E.Host.Launches[1].OptInPlusOne), "65537");
  EXPECT_FALSE(E.Host.Launches[1].AttemptIsLate);
}

TEST(OptIns, AnotherKernelOrAttributeDoesNotCount) {
  for (std::string Call :
       {"SetAttribute(@other, 8, 65536)", "SetAttribute(@k, 9, 100)"}) {
    Explored E(Call + "; Call(@go, %n)", "kernel @other() {}");
    EXPECT_EQ(E.show(E.only().OptInPlusOne), "0") << Call;
    EXPECT_EQ(E.P.textAt(E.only().Attempt->Where.place()), Call);
  }
}

TEST(OptIns, OneFailsIfTheArchitectureHasNoRoomBesideStaticMemory) {
  auto StatusOf = [](const std::string &Bytes, unsigned Arch) {
    return Explored("Call(@go, Cast.u64(SetAttribute(@k, 8, " + Bytes + ")))",
                    "", Arch)
        .bytes();
  };
  EXPECT_EQ(StatusOf("65536 - 1024", 75), "0");
  EXPECT_EQ(StatusOf("65536 - 1023", 75), "1");
  EXPECT_EQ(StatusOf("65536 - 1023", 80), "0");
}

TEST(OptIns, AFailureThatEndsTheProgramIsRecordedAsARefusal) {
  Explored E("If(SetAttribute(@k, 8, 100000) != 0, Exit); Call(@go, %n)", "",
             75);
  EXPECT_TRUE(E.only().IsRefusal);
  EXPECT_EQ(E.bytes(), "100000");
}

TEST(OptIns, AFailureThatRefusesAnInputIsOnlyAGuard) {
  Explored E("If(SetAttribute(@k, 8, Cast.i32(%n)) != 0, Exit); Call(@go, %n)",
             "", 75);
  EXPECT_FALSE(E.only().IsRefusal);
  EXPECT_THAT(E.launches(), ElementsAre("n if !(64512 < n)"));
}

TEST(OptIns, AnotherEntrysCountsIfItsSizeIsFixedAndIsNotForItsOwnLaunch) {
  auto OptInAfter = [](const std::string &SetUp) {
    Explored E("Call(@go, %n)", "function @init(i32 %b) {" + SetUp + "}");
    return E.show(E.only().OptInPlusOne);
  };
  EXPECT_EQ(OptInAfter("SetAttribute(@k, 8, 65536)"), "65537");
  EXPECT_EQ(OptInAfter("SetAttribute(@k, 8, %b)"), "0");
  EXPECT_EQ(OptInAfter("SetAttribute(@k, 8, 1000000)"), "0");
  EXPECT_EQ(OptInAfter("SetAttribute(@k, 8, 65536); Call(@go, 1:u64)"), "0");
}

TEST(OptIns, QueriesAnswerForTheKernelAndTheArchitecture) {
  EXPECT_EQ(Explored("Call(@go, StaticBytes(@k))").bytes(), "1024");
  EXPECT_EQ(Explored("Call(@go, AllowedBytes(@k))").bytes(), "48128");
  Explored Asks("Call(@go, Property.u64[SharedPerBlockOptIn])", "", 75);
  EXPECT_EQ(Asks.bytes(), "65536");
  EXPECT_TRUE(Asks.Host.DependsOnArch);
  EXPECT_FALSE(Explored("Call(@go, %n)").Host.DependsOnArch);
}

TEST(OptIns, OneThatWasNotFollowedIsAssumed) {
  EXPECT_THAT(
      Explored("SetAttribute(Unmodelled.ptr(), 8, 1); Call(@go, %n)").assumed(),
      ElementsAre("UnseenOptIn at SetAttribute(Unmodelled.ptr(), 8, 1)"));
  EXPECT_THAT(
      Explored("Call(@go, %n)", "function @init() = SetAttribute(@k, 8, 1)")
          .assumed(),
      ElementsAre("UnseenOptIn at @init"));
}

TEST(CallsNotFollowed, ChangeOnlyWhatTheyMayWrite) {
  auto After = [](const std::string &Callee) {
    return Explored("Store(&x, 4:u64); Call(@f, &x); Call(@go, Load.u64(&x))",
                    Callee)
        .bytes();
  };
  EXPECT_EQ(After("function @f(ptr %p)"), "4");
  EXPECT_EQ(After("function @f(ptr %p mayWrite)"), "lost");
}

TEST(CallsNotFollowed, ReachWhatTheirArgumentsPointTo) {
  EXPECT_EQ(Explored(R"(
    Store(&x, 4:u64); Store(&y, &x)
    Call(@f, &y)
    Call(@go, Load.u64(&x)))",
                     "function @f(ptr %p)")
                .bytes(),
            "lost");
}

TEST(CallsNotFollowed, GiveTheSameAgainOnlyIfPure) {
  auto AreEqual = [](const std::string &Fields) {
    return Explored("Call(@go, Cast.u64(Call.i32(@f, %n) == Call.i32(@f, %n)))",
                    "function @f(u64 %a) -> i32 " + Fields)
        .bytes();
  };
  EXPECT_EQ(AreEqual("isPure"), "1");
  EXPECT_EQ(AreEqual(""), "((lost == lost) ? 1 : 0)");
}

TEST(CallsNotFollowed, DeepRecursionGivesALostValue) {
  EXPECT_EQ(Explored("Call(@go, Call.u64(@f))",
                     "function @f() -> u64 %r = %r = Call.u64(@f)")
                .bytes(),
            "lost");
}

TEST(CallsNotFollowed, ACallbackThatLaunchesIsLeftToBeExploredByItself) {
  Explored E("Call(@later, @go)", "function @later(ptr %f)");
  EXPECT_THAT(E.launches(), IsEmpty());
  EXPECT_THAT(E.Host.Deferred, ElementsAre(&E.P.function("go")));
}

TEST(Launchers, TheMakerOfALambdaStandsInForIt) {
  Explored E("Call(@lambda, &x)", R"(
    layout 1 isClosure {}
    kernel @inner() {}
    function @lambda(ptr %this layout=1) = Launch(@inner, 1, 1, 1, 1, 1, 1, 0))");
  EXPECT_THAT(launchersOf(E.P.function("inner")),
              ElementsAre(&E.P.function("run")));
  EXPECT_THAT(launchersOf(E.P.function("k")), ElementsAre(&E.P.function("go")));
}

TEST(HostAssumptions, ALostGuardHoldsForWhatFollowsIt) {
  Explored E("Call(@go, %n); Unmodelled[MayDivert](); Call(@go, %m)");
  ASSERT_EQ(E.Host.Launches.size(), 2U);
  EXPECT_TRUE(E.Host.Launches[0].Assumed.empty());
  EXPECT_THAT(E.P.describe(E.Host.Launches[1].Assumed),
              ElementsAre("LostGuard at Unmodelled[MayDivert]()"));
}

TEST(HostAssumptions, KernelsPastTheEndOfTheBudgetAreCutOff) {
  // Each level calls the next twice, and a wrapper is never deferred.
  std::string Levels = "kernel @late() {}\nkernel @inner() {}\n"
                       "function @f24(ptr %k) = "
                       "Launch(@inner, 1, 1, 1, 1, 1, 1, 0)\n";
  for (int I = 0; I < 24; ++I)
    Levels += llvm::formatv("function @f{0}(ptr %k) {{ Call(@f{1}, %k); "
                            "Call(@f{1}, %k) }\n",
                            I, I + 1);
  Explored E(R"(
    Call(@go, %n)
    Call(@f0, @inner)
    Launch(@late, 1, 1, 1, 1, 1, 1, 0))",
             Levels);
  std::vector<std::string> Kernels;
  for (const auto &[Kernel, Why] : E.Host.CutOff) {
    Kernels.push_back(Kernel->name().str());
    EXPECT_EQ(Why.gap(), Gap::Always);
  }
  EXPECT_THAT(Kernels, testing::UnorderedElementsAre("inner", "late"));
}

TEST(HostAssumptions, AnEntryThatHasCallersSaysSo) {
  Explored E("Call(@go, %n)");
  Exploration Inner = explore(E.P.linked(), E.P.function("go"), false, 0, {});
  EXPECT_THAT(E.P.describe(Inner.Launches.at(0).Assumed),
              ElementsAre("HiddenCallers at @go"));
}

} // namespace
} // namespace smemlint
