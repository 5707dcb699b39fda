#include "engine/clang/text/EditedText.h"
#include "gtest/gtest.h"

namespace smemlint {
namespace {

TEST(EditedText, InsertionsKeepTheirOrderAndPrecedeAReplacement) {
  auto Edited = applyEdits(
      "a = b;", {{4, 5, "c"}, {4, 4, "("}, {4, 4, "-"}, {5, 5, ")"}});
  ASSERT_TRUE(Edited);
  EXPECT_EQ(Edited->Text, "a = (-c);");
  EXPECT_EQ(Edited->originOf(2), 2U);
  EXPECT_EQ(Edited->originOf(5), 4U);
  EXPECT_EQ(Edited->originOf(8), 5U);
}

TEST(EditedText, OverlappingEditsConflict) {
  EXPECT_FALSE(applyEdits("abcd", {{0, 2, "x"}, {1, 3, "y"}}));
  EXPECT_FALSE(applyEdits("abcd", {{0, 2, "x"}, {1, 1, "y"}}));
}

TEST(EditedText, OtherBytesStayWhateverTheirEncoding) {
  auto Edited = applyEdits("\xEF\xBB\xBFx\r\n\xE9", {{3, 4, "y"}});
  ASSERT_TRUE(Edited);
  EXPECT_EQ(Edited->Text, "\xEF\xBB\xBFy\r\n\xE9");
}

} // namespace
} // namespace smemlint
