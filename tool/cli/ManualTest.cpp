// Holds the manual and the examples to what the program does.

#include "checks/Checks.h"
#include "tests/support/TestKernels.h"
#include "tests/support/TestProject.h"
#include "tool/output/CheckPages.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace testing;

namespace smemlint {
namespace {

std::string projectFile(StringRef Name) {
  return valueOf(readFile((SMEMLINT_SOURCE_DIR "/" + Name).str()));
}

/// The first code block after \p Heading.
StringRef codeAfter(StringRef Page, StringRef Heading) {
  StringRef Fenced = Page.split(Heading).second.split("```").second;
  return Fenced.split('\n').second.split("```").first;
}

/// The check of each finding in a text report.
std::vector<std::string> checksIn(StringRef Report) {
  std::vector<std::string> Names;
  for (StringRef Line : split(Report, '\n'))
    if (Line.contains(" [cuda-") && Line.consume_back("]"))
      Names.push_back(Line.rsplit('[').second.str());
  return Names;
}

class CheckPage : public TestWithParam<const Check *>, public TestProject {
protected:
  ProcessResult lintCodeAfter(StringRef Heading) {
    write("page.cu", codeAfter(checkPage(GetParam()), Heading));
    std::string Switch = "--checks=" + GetParam()->Name.str();
    return lint({Switch});
  }
};

TEST_P(CheckPage, TheFaultyCodeGetsThatFindingAlone) {
  EXPECT_THAT(
      lintCodeAfter("## Faulty code"),
      exits(1, ResultOf(checksIn, ElementsAre(GetParam()->Name.str())), _));
}

TEST_P(CheckPage, TheRepairedCodeIsClean) {
  EXPECT_THAT(lintCodeAfter("## Repaired code"),
              exits(0, "", HasSubstr("1 analysed fully")));
}

INSTANTIATE_TEST_SUITE_P(All, CheckPage, ValuesIn(allChecks()),
                         [](const TestParamInfo<const Check *> &Info) {
                           return join(split(Info.param->Name, '-'), "_");
                         });

TEST(Manual, TheBundledExampleShowsItsFourMistakes) {
  ProcessResult Result =
      TestProject().lint({SMEMLINT_SOURCE_DIR "/examples/block-reverse"});
  EXPECT_THAT(checksIn(Result.Output),
              UnorderedElementsAre("cuda-smem-race", "cuda-smem-out-of-bounds",
                                   "cuda-smem-size-in-elements",
                                   "cuda-smem-out-of-bounds"));
}

TEST(Manual, TheSampleConfigurationIsAccepted) {
  TestProject Project;
  Project.write("a.cu", "");
  Project.write(
      ".smemlint.yaml",
      codeAfter(projectFile("docs/configuration.md"), "# Configuration"));
  EXPECT_THAT(Project.lint(), exits(0, "", _));
}

TEST(Manual, ThePreCommitHookFindsAFaultThatIsCommittedAlready) {
  std::string Page = projectFile("docs/ci.md");
  StringRef Recipe = codeAfter(Page, "## pre-commit");
  ASSERT_TRUE(Recipe.contains("entry: smemlint"));
  SmallVector<StringRef> Options;
  SplitString(Recipe.split("entry: smemlint").second.split('\n').first,
              Options);
  TestProject Project;
  Project.write("a.cu", reversal(""));
  Project.commitAll();
  EXPECT_THAT(Project.lint(Options),
              exits(1, HasSubstr("[cuda-smem-race]"), _));
}

TEST(Manual, EveryOptionIsDescribed) {
  std::string Page = projectFile("docs/command-line.md");
  std::string ManPage = projectFile("packaging/smemlint.1");
  std::erase(ManPage, '\\');
  std::string Help = TestProject().lint({"--help"}).Output;
  for (StringRef Line : split(Help, '\n')) {
    if (!Line.starts_with("  -"))
      continue;
    std::string Name = getToken(Line, " =").first.str();
    EXPECT_THAT(Page, HasSubstr("`" + Name));
    EXPECT_THAT(ManPage, HasSubstr(" " + Name));
  }
}

} // namespace
} // namespace smemlint
