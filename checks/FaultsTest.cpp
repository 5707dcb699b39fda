// Each check on the smallest kernels that have its fault, and that just do not.

#include "checks/Checks.h"
#include "engine/analysis/Analysis.h"
#include "tests/support/TestProgram.h"
#include "llvm/Support/FormatVariadic.h"
#include "gmock/gmock.h"

namespace smemlint {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// A kernel with a buffer %p and its thread's index %t, and one launch of it.
struct Case {
  std::string Body;
  std::string Bytes = "0", Block = "64, 1, 1", Grid = "1, 1, 1";
  /// Host code before the launch, and fields of the kernel.
  std::string Before, Fields;
};

/// Each finding as "[possible ]CHECK at TEXT: MESSAGE". If there is none, then
/// "clean", or the first reason why the kernel was not analysed fully.
llvm::SmallVector<std::string> check(const Case &Given) {
  TestProgram P({llvm::formatv(R"(
    shared int @s[64]
    shared char @bytes[256]
    shared char @huge[49153]
    dynamic int @d[]
    dynamic int @e[]
    kernel @k(ptr %p) {0} {{
      %t = Cast(ThreadX)
      {1}
    }
    function @main() {{
      {2}
      Launch(
        @k, {3}, {4}, {5}, Allocate)
    })",
                               Given.Fields, Given.Body, Given.Before,
                               Given.Grid, Given.Block, Given.Bytes)});
  AnalysisResult Result = analyze(P.units(), allChecks(), {});
  llvm::SmallVector<std::string> All;
  for (const Finding &F : Result.Findings)
    All.push_back((F.IsPossible ? "possible " : "") + F.CheckName + " at " +
                  P.textAt(F.Where) + ": " + F.Message);
  const KernelCoverage &Kernel = Result.Kernels.at(0);
  if (All.empty())
    All.push_back(Kernel.Extent == Coverage::Full
                      ? "clean"
                      : Kernel.Reasons.at(0).Message);
  return All;
}

auto isClean() { return ElementsAre("clean"); }
auto finds(const std::string &Start, const std::string &Words = "") {
  return ElementsAre(testing::AllOf(StartsWith(Start), HasSubstr(Words)));
}

const char *const FillsDynamic = "Store(@d + 4 * %t, %t)";

TEST(MissingSize, NeedsAnAccessOfDynamicMemory) {
  EXPECT_THAT(check({FillsDynamic}),
              finds("cuda-smem-missing-size at Launch(", "needs 256 bytes"));
  EXPECT_THAT(check({FillsDynamic, "256"}), isClean());
  EXPECT_THAT(check({"If(BlockDimX > 64, Store(@d, 1))"}), isClean());
}

TEST(SizeInElements, TakesOverFromOutOfBoundsOnlyForACount) {
  EXPECT_THAT(
      check({FillsDynamic, "64"}),
      finds("cuda-smem-size-in-elements at Launch(", "4-byte elements"));
  EXPECT_THAT(
      check({FillsDynamic, "252"}),
      finds("cuda-smem-out-of-bounds at Store(", "holds 63 'int' elements"));
}

TEST(OutOfBounds, FindsEitherEndOfAnArray) {
  EXPECT_THAT(
      check({"Store(@s + 4 * (%t + 1), %t)"}),
      finds("cuda-smem-out-of-bounds at Store(", "'s[64]' is past the end"));
  EXPECT_THAT(check({"Store(@s + 4 * (%t - 1), %t)"}),
              finds("cuda-smem-out-of-bounds at Store(", "before the start"));
  EXPECT_THAT(check({"If(%t < 63, Store(@s + 4 * (%t + 1), %t))"}), isClean());
}

TEST(OutOfBounds, IsOnlyPossibleUnderABoundFromDataOrWithALostSize) {
  EXPECT_THAT(check({"If(%t < Load(%p), Store(@s + 8 * %t, %t))"}),
              finds("possible cuda-smem-out-of-bounds at Store("));
  EXPECT_THAT(check({FillsDynamic, "Unmodelled.u64() % 8 + 200"}),
              finds("possible cuda-smem-out-of-bounds at Store("));
}

TEST(Misaligned, BlamesTheOffsetOrTheDeclaration) {
  EXPECT_THAT(check({"Store(@d + 4 + 8 * %t, 1.0:f64)", "1024"}),
              finds("cuda-smem-misaligned at Store(", "is at byte 4 of 'd'"));
  EXPECT_THAT(
      check({"Store(@bytes + 4 * %t, %t)"}),
      finds("possible cuda-smem-misaligned", "is declared with only 1"));
  EXPECT_THAT(check({"Store(@d + 8 + 8 * %t, 1.0:f64)", "1024"}), isClean());
  EXPECT_THAT(check({"Store[Unaligned](@d + 1 + 4 * %t, %t)", "1024"}),
              isClean());
}

/// Each thread stores its own element, and reads that of thread `t ^ Partner`.
Case exchange(const std::string &Sync, const std::string &Partner) {
  return {"Store(@s + 4 * %t, Load(%p + 4 * %t))\n" + Sync +
          "\nStore(%p + 4 * %t, Load(@s + 4 * (%t ^ " + Partner + ")))"};
}

TEST(Race, BetweenWarpsNeedsABlockBarrier) {
  auto Races = finds("cuda-smem-race at Load(@s", "no barrier between them");
  EXPECT_THAT(check(exchange("", "32")), Races);
  EXPECT_THAT(check(exchange("WarpSync(0xffffffff)", "32")), Races);
  EXPECT_THAT(check(exchange("Barrier()", "32")), isClean());
}

TEST(Race, StoresOfOneValueAndAtomicsAreNone) {
  EXPECT_THAT(check({"Store(@s, %t / 32)"}), finds("cuda-smem-race at Store("));
  EXPECT_THAT(check({"Store(@s, 1)"}), isClean());
  EXPECT_THAT(check({"Atomic(@s, %t)"}), isClean());
}

TEST(Race, IsNotClaimedAcrossCodeThatMayBeABarrier) {
  EXPECT_THAT(
      check(exchange("Unmodelled[MayBeBarrier] \"unknown asm\" ()", "32")),
      ElementsAre("unknown asm"));
}

TEST(Race, TooManyIndicesFromDataAreAGap) {
  std::string Updates;
  for (int I = 0; I < 200; ++I)
    Updates += llvm::formatv("Atomic(@s + 4 * Load(%p + {0}), 1)\n", 4 * I);
  EXPECT_THAT(check({Updates}), ElementsAre(StartsWith("too many indices")));
}

TEST(ImplicitWarpSync, WithinAWarpNeedsAWarpBarrier) {
  EXPECT_THAT(check(exchange("", "1")),
              finds("cuda-implicit-warp-sync at Load(@s", "no __syncwarp()"));
  EXPECT_THAT(check(exchange("WarpSync(0xffffffff)", "1")), isClean());
}

TEST(DivergentBarrier, NeedsAThreadThatGoesOnToAnotherBarrier) {
  EXPECT_THAT(
      check({"If(%t < 32, Barrier()); Barrier()"}),
      finds("cuda-divergent-barrier at Barrier()", "thread 32 goes round"));
  EXPECT_THAT(check({"If(%t < 32, Barrier())"}), isClean());
}

TEST(DivergentBarrier, DataPartsThreadsOnlyIfEachLoadsItsOwn) {
  EXPECT_THAT(check({"If(Load(%p + 4 * %t) != 0, Barrier()); Barrier()"}),
              finds("cuda-divergent-barrier", "can go round"));
  EXPECT_THAT(check({"If(Load(%p) != 0, Barrier()); Barrier()"}), isClean());
}

TEST(Overlap, NeedsALaterReadOfTheValueThatWasOverwritten) {
  std::string Stores = "Store(@d + 4 * %t, Load(%p)); Store(@e + 4 * %t, %t)\n";
  EXPECT_THAT(check({Stores + "Store(%p + 4 * %t, Load(@d + 4 * %t))", "256"}),
              finds("cuda-smem-overlap at Load(@d", "'d' and 'e' overlap"));
  EXPECT_THAT(check({Stores + "Store(%p + 4 * %t, Load(@e + 4 * %t))", "256"}),
              isClean());
}

TEST(Uninitialized, NeedsTheValueToReachGlobalMemory) {
  std::string Half =
      "If(%t < 32, Store(@s + 4 * %t, %t)); %v = Load(@s + 4 * %t)\n";
  EXPECT_THAT(
      check({Half + "Store(%p + 4 * %t, %v)"}),
      finds("cuda-smem-uninitialized at Load(@s", "thread 32 reads 's[32]'"));
  EXPECT_THAT(check({Half + "If(%t < 32, Store(%p + 4 * %t, %v))"}), isClean());
}

TEST(MissingOptIn, CountsStaticMemoryAndTheOptInsOwnSize) {
  auto Lacks = [](const char *Words) {
    return finds("cuda-smem-missing-opt-in at Launch(", Words);
  };
  EXPECT_THAT(check({FillsDynamic, "49152"}), isClean());
  EXPECT_THAT(check({"Load(@s); Load(@d)", "49152"}), Lacks("has only 49152"));
  EXPECT_THAT(check({.Body = FillsDynamic,
                     .Bytes = "65536",
                     .Before = "SetAttribute(@k, 8, 65535)"}),
              Lacks("allows it only 65535"));
  EXPECT_THAT(check({.Body = FillsDynamic,
                     .Bytes = "65536",
                     .Before = "SetAttribute(@k, 8, 65536)"}),
              isClean());
}

TEST(MissingOptIn, AnOptInThatWasNotFollowedIsAGap) {
  EXPECT_THAT(check({.Body = FillsDynamic,
                     .Bytes = "65536",
                     .Before = "SetAttribute(Unmodelled.ptr(), 8, 65536)"}),
              ElementsAre(StartsWith("its launch needs an opt-in")));
}

TEST(OverLimit, IsWhatNoOptInCanGrant) {
  EXPECT_THAT(
      check({FillsDynamic, "1000000"}),
      finds("cuda-smem-over-limit at Launch(", "no architecture allows"));
  EXPECT_THAT(check({"Load.u8(@huge)"}),
              finds("cuda-smem-over-limit at @k", "49153 bytes of static"));
}

TEST(LaunchConfig, NamesTheLimitThatIsPassed) {
  auto Refused = [](const char *Words) {
    return finds("cuda-launch-config at Launch(", Words);
  };
  EXPECT_THAT(check({.Block = "32, 33, 1"}), Refused("which is 1056"));
  EXPECT_THAT(check({.Block = "1, 1, 65"}), Refused("blockDim.z = 65"));
  EXPECT_THAT(check({.Grid = "1, 65536, 1"}), Refused("gridDim.y = 65536"));
  EXPECT_THAT(check({.Grid = "0, 1, 1"}), Refused("an empty grid"));
  EXPECT_THAT(check({.Fields = "maxThreads=32"}), Refused("__launch_bounds__"));
  EXPECT_THAT(check({.Block = "32, 32, 1", .Grid = "1, 65535, 1"}), isClean());
}

} // namespace
} // namespace smemlint
