#include "engine/fixes/Bounds.h"
#include "gtest/gtest.h"

namespace smemlint::repair {
namespace {

const Formula Threads(Quantity{"threads", 128, false, 1});
const Formula Count(Quantity{"n", 4, false, 0, true});
const Formula Word(Quantity{"sizeof(int)", 4, true});

TEST(Formula, ComparesForEveryInputAndNotAtTheWitness) {
  EXPECT_TRUE(Threads.isAtLeast(1));
  EXPECT_FALSE(Threads.isAtLeast(Count));
  EXPECT_EQ(Formula::covering(Threads * Word, Count * Word).spell(),
            "(n + threads) * sizeof(int)");
}

TEST(Bounds, AQuotientRoundsUpToWholeElements) {
  Bounds Warp = combine(ir::Op::Shr, {0, Threads - 1}, Bounds::exactly(5));
  EXPECT_EQ(((*Warp.High + 1) * Word).spell(),
            "(threads + 31) / 32 * sizeof(int)");
}

TEST(Bounds, TheBlockIsNotTradedForAnInput) {
  Bounds Thread = {0, Threads - 1};
  Thread.lowerHigh(Count - 1);
  EXPECT_EQ(Thread.High, Threads - 1);
}

TEST(Bounds, FlippingABitMayLeaveABlockOfUnknownSize) {
  Bounds One = Bounds::exactly(1);
  EXPECT_EQ(combine(ir::Op::BitXor, {0, 127}, One).High, Formula(127));
  EXPECT_EQ(combine(ir::Op::BitXor, {0, Threads - 1}, One).High, Threads);
}

} // namespace
} // namespace smemlint::repair
