#include "tests/support/TestFolder.h"
#include "tool/base/Json.h"
#include "tool/base/Paths.h"
#include "tool/base/SourceFiles.h"
#include <unistd.h>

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
  cantFail(writeFile(Dir.path("link"), "new"));
  EXPECT_EQ(Dir.read("100%/target"), "new");
  EXPECT_EQ(*fs::getPermissions(Target), fs::owner_all);
  EXPECT_THAT(Dir.filesIn("100%"), ElementsAre(Target));
}

TEST(Files, ReplacingKeepsHardLinksTogether) {
  TestFolder Dir;
  ASSERT_FALSE(fs::create_hard_link(Dir.write("a", "old"), Dir.path("b")));
  for (const char *Text : {"a longer text", "short"}) {
    cantFail(writeFile(Dir.path("a"), Text));
    EXPECT_EQ(Dir.read("b"), Text);
  }
}

TEST(Files, ReplacingKeepsTheOwner) {
  TestFolder Dir;
  std::string Path = Dir.write("a", "old");
  if (chown(Path.c_str(), 1234, 5678) != 0)
    GTEST_SKIP() << "only root can give a file away";
  cantFail(writeFile(Path, "new"));
  fs::file_status Status;
  ASSERT_FALSE(fs::status(Path, Status));
  EXPECT_EQ(std::pair(Status.getUser(), Status.getGroup()),
            std::pair(1234U, 5678U));
}

TEST(Files, AReadOnlyFileIsNotReplaced) {
  TestFolder Dir;
  std::string Path = Dir.write("a", "old");
  ASSERT_FALSE(fs::setPermissions(Path, fs::all_read));
  EXPECT_THAT(toString(writeFile(Path, "new")), HasSubstr("Permission denied"));
  EXPECT_EQ(Dir.read("a"), "old");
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
