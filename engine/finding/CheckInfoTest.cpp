#include "engine/finding/CheckInfo.h"
#include "gtest/gtest.h"

namespace smemlint {
namespace {

TEST(CheckInfo, EveryCheckIsFoundByItsName) {
  for (Check Id : AllChecks)
    EXPECT_EQ(findCheck(checkName(Id)), Id);
  EXPECT_EQ(findCheck("cuda-smem"), std::nullopt);
}

TEST(CheckInfo, RowsFollowTheEnumeration) {
  EXPECT_EQ(checkName(Check::Race), "cuda-smem-race");
  EXPECT_EQ(defaultSeverity(Check::Race), Severity::Warning);
  EXPECT_EQ(defaultSeverity(Check::MissingSize), Severity::Error);
}

TEST(CheckInfo, SeveritiesAreFoundByName) {
  EXPECT_EQ(findSeverity("warning"), Severity::Warning);
  EXPECT_EQ(findSeverity("fatal"), std::nullopt);
}

} // namespace
} // namespace smemlint
