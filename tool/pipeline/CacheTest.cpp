#include "tests/support/TestFolder.h"
#include "tool/pipeline/ParseCache.h"
#include <thread>

using namespace llvm;
using namespace testing;

namespace smemlint {
namespace {

TEST(Cache, ADamagedEntryIsAbsentUntilStoredAgain) {
  TestFolder Dir;
  Cache Store(Dir.path("cache"));
  Store.store("key", "value");
  EXPECT_EQ(Store.load("key"), "value");
  EXPECT_EQ(Store.load("other"), std::nullopt);

  std::string Entry = Dir.filesIn("cache").at(0);
  std::string Whole = valueOf(readFile(Entry));
  for (const std::string &Damaged : {Whole + "x", Whole.substr(0, 9), {}}) {
    cantFail(writeFile(Entry, Damaged));
    EXPECT_EQ(Store.load("key"), std::nullopt);
  }
  Store.store("key", "value");
  EXPECT_EQ(Store.load("key"), "value");
}

TEST(Cache, AFolderThatCannotBeWrittenKeepsNothing) {
  TestFolder Dir;
  Cache Store(Dir.write("file", "") + "/cache");
  Store.store("key", "value");
  Store.trim();
  EXPECT_EQ(Store.load("key"), std::nullopt);
}

TEST(Cache, StaysWithinItsBoundAndSparesOtherFiles) {
  TestFolder Dir;
  Dir.write("cache/notes.txt", std::string(5000, 'x'));
  Cache Store(Dir.path("cache"), /*MaxBytes=*/3500);
  for (char Key = 'a'; Key <= 'j'; ++Key)
    Store.store({&Key, 1}, std::string(1000, Key));
  Store.trim();
  EXPECT_THAT(Dir.filesIn("cache"),
              Contains(HasSubstr("/llvmcache-")).Times(3));
  EXPECT_THAT(Dir.read("cache/notes.txt"), SizeIs(5000));
}

class ParseCacheTest : public Test {
protected:
  ParseCacheTest() {
    Source.Request.Path = Dir.write("a.cu", "source");
    Packed.Dependencies = {Source.Request.Path, Dir.write("a.h", "header"),
                           Dir.path("absent.h")};
    // Longer than a tick of the clock that stamps files.
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  }

  void store() { ParseCache(Store, Unsaved).store(Source, Packed); }
  bool hits() { return ParseCache(Store, Unsaved).load(Source).has_value(); }

  TestFolder Dir;
  Cache Store{Dir.path("cache")};
  SourceFiles::Overlay Unsaved;
  SourceUnit Source;
  PackedUnit Packed;
};

TEST_F(ParseCacheTest, GoesByContents) {
  store();
  Dir.write("a.h", "HEADER");
  EXPECT_FALSE(hits());
  Dir.write("a.h", "header");
  EXPECT_TRUE(hits());
  Unsaved[Source.Request.Path] = "edited";
  EXPECT_FALSE(hits());
}

TEST_F(ParseCacheTest, NoticesAHeaderThatAppears) {
  store();
  Dir.write("absent.h", "");
  EXPECT_FALSE(hits());
}

TEST_F(ParseCacheTest, NoticesOtherFlags) {
  store();
  Source.Request.Flags = {"-DN=2"};
  EXPECT_FALSE(hits());
}

TEST_F(ParseCacheTest, KeepsNothingThatChangedDuringTheParse) {
  ParseCache Known(Store, Unsaved);
  Dir.write("a.h", "saved meanwhile");
  Known.store(Source, Packed);
  EXPECT_FALSE(hits());
}

ParsedUnit unitWith(StringRef Symbol, bool HasBody, StringRef KernelFile = "") {
  ParseResult Result;
  Result.Unit.Strings = {"", Symbol.str(), KernelFile.str()};
  Result.Unit.Locations.push_back({.File = 2});
  Result.Unit.Functions.push_back({.Symbol = 1,
                                   .Loc = 1,
                                   .IsKernel = !KernelFile.empty(),
                                   .IsExported = true,
                                   .HasBody = HasBody});
  return {.Packed = pack(Result)};
}

TEST(Programs, UnitsBelongTogetherThroughCallsAndSharedKernels) {
  std::vector<ParsedUnit> Units = {
      unitWith("main", true),        unitWith("main", true),
      unitWith("launch", false),     unitWith("launch", true),
      unitWith("k", true, "/k.cuh"), unitWith("k2", true, "/k.cuh"),
      {.Failure = "crashed"}};
  EXPECT_THAT(splitIntoPrograms(Units),
              ElementsAre(ElementsAre(&Units[0]), ElementsAre(&Units[1]),
                          ElementsAre(&Units[2], &Units[3]),
                          ElementsAre(&Units[4], &Units[5])));
}

} // namespace
} // namespace smemlint
