#include "tests/support/TestFolder.h"
#include "tool/base/Json.h"
#include "tool/base/Paths.h"
#include "tool/base/SourceFiles.h"

using namespace llvm;
using namespace testing;
namespace fs = llvm::sys::fs;

namespace smemlint {
namespace {

TEST(Paths, AFolderIsNotAPrefixOfItsSibling) {
  EXPECT_TRUE(isWithin("/a/b", "/a/b/c.cu"));
  EXPECT_FALSE(isWithin("/a/b", "/a/bc/d.cu"));
  EXPECT_TRUE(isWithin("/", "/a"));
}

TEST(Paths, RelativeAndDisplayedPathsDifferOutsideTheFolder) {
  EXPECT_EQ(relativePath("/a/b", "/a/c/d.cu"), "../c/d.cu");
  EXPECT_EQ(relativePath("/", "/a.cu"), "a.cu");
  EXPECT_EQ(displayPath("/a/b", "/a/c/d.cu"), "/a/c/d.cu");
  EXPECT_EQ(displayPath("/a", "/a/c/d.cu"), "c/d.cu");
}

TEST(Files, ReplacingKeepsTheModeAndTheLink) {
  TestFolder Dir;
  std::string Target = Dir.write("100%/target", "old");
  ASSERT_FALSE(fs::setPermissions(Target, fs::owner_all));
  ASSERT_FALSE(fs::create_link(Target, Dir.path("link")));
  Dir.write("link", "new");
  EXPECT_EQ(Dir.read("100%/target"), "new");
  EXPECT_EQ(*fs::getPermissions(Target), fs::owner_all);
  EXPECT_THAT(Dir.filesIn("100%"), ElementsAre(Target));
}

TEST(Files, ErrorsNameTheFile) {
  TestFolder Dir;
  EXPECT_THAT(toString(writeFile(Dir.path("absent/x"), "")),
              HasSubstr("absent/x': No such file"));
  EXPECT_THAT(errorOf(readFile(Dir.root())), HasSubstr("not a regular file"));
}

TEST(SourceFiles, CountsEveryKindOfLineEnd) {
  SourceFiles Sources(
      SourceFiles::Overlay{{"/a.cu", "one\r\ntwo\rthree\n\n5"}});
  EXPECT_THAT(Sources.lines("/a.cu"),
              ElementsAre("one", "two", "three", "", "5"));
  EXPECT_EQ(Sources.line("/a.cu", 6), "");
}

TEST(Json, RefusesEndlessNestingButNotBracketsInStrings) {
  EXPECT_THAT(errorOf(parseJson(std::string(100000, '['))),
              HasSubstr("nested"));
  EXPECT_EQ(errorOf(parseJson("\"\\\"" + std::string(1000, '[') + "\"")), "");
}

} // namespace
} // namespace smemlint
