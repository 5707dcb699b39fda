#include "engine/finding/Names.h"
#include "gtest/gtest.h"

namespace smemlint {
namespace {

TEST(Names, SeveritiesAreFoundByName) {
  EXPECT_EQ(findSeverity("warning"), Severity::Warning);
  EXPECT_EQ(findSeverity("fatal"), std::nullopt);
}

} // namespace
} // namespace smemlint
