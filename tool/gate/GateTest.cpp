#include "checks/Checks.h"
#include "tests/support/TestFolder.h"
#include "tool/gate/Baseline.h"
#include "tool/gate/CoverageGate.h"
#include "tool/gate/ExitCode.h"
#include "tool/gate/Filter.h"
#include "tool/gate/Fingerprint.h"

using namespace llvm;
using namespace testing;

namespace smemlint {
namespace {

class GateTest : public Test {
protected:
  /// Writes the file, and puts a race on each of its lines that says "race;".
  Report racesIn(StringRef Text, StringRef Name = "a.cu") {
    std::string File = Dir.write(Name, Text);
    Sources = SourceFiles();
    Report Made;
    for (auto [Index, Line] : enumerate(Sources.lines(File)))
      if (Line.contains("race;"))
        Made.Findings.push_back({.CheckName = "cuda-smem-race",
                                 .Where = {File, unsigned(Index + 1)}});
    return Made;
  }

  Report filtered(Report Whole,
                  const std::set<std::string> &ContextFiles = {}) {
    Configuration Config(CommandLine);
    filterReport(Whole, Config, ContextFiles, Sources);
    return Whole;
  }

  ExitCode exitCode(Report Whole) {
    Configuration Config(CommandLine);
    Whole.Errors =
        judgeCoverage(Whole, Config, nullptr, /*IsWholeProject=*/true);
    return exitCodeFor(Whole, Config);
  }

  static std::vector<unsigned> linesOf(const Report &Whole) {
    std::vector<unsigned> Lines;
    Lines.reserve(Whole.Findings.size());
    for (const Finding &Found : Whole.Findings)
      Lines.push_back(Found.Where.Line);
    return Lines;
  }

  TestFolder Dir;
  SourceFiles Sources;
  Settings CommandLine;
};

/// Keeps clang-tidy from reading the comments below as meant for it.
std::string withMarkers(std::string Text) {
  for (size_t At = 0; (At = Text.find('@', At)) != std::string::npos;)
    Text.replace(At, 1, "NOLINT");
  return Text;
}

TEST_F(GateTest, CommentsSuppressTheChecksThatTheyName) {
  Report Whole = filtered(racesIn(withMarkers(R"(race; // @
race; // @(other-tool, cuda-smem-*): a reason
race; // @(cuda-smem-overlap)
// @NEXTLINE(cuda-smem-race)
race;
race;
// @BEGIN
race;
// @END
race; // @ED
)")));
  EXPECT_THAT(linesOf(Whole), ElementsAre(3, 6, 10));
  EXPECT_EQ(Whole.Hidden.NoLint, 4U);
  EXPECT_THAT(Whole.Warnings, IsEmpty());
}

TEST_F(GateTest, AMinusExceptsChecksAndALongerWordIsNoComment) {
  Report Whole = filtered(racesIn(withMarkers(R"(race; // @(*, -cuda-smem-race)
race; // @(*, -cuda-smem-overlap)
race; // USE_@
race; // @_PLEASE
)")));
  EXPECT_THAT(linesOf(Whole), ElementsAre(1, 3, 4));
}

TEST_F(GateTest, ACommentOnARelatedPlaceCounts) {
  Report Whole = racesIn(withMarkers("race;\nlaunch; // @\n"));
  Whole.Findings[0].Notes.push_back({Role::Launch, {Dir.path("a.cu"), 2}, ""});
  EXPECT_THAT(filtered(Whole).Findings, IsEmpty());
}

TEST_F(GateTest, AnUnmatchedRangeSuppressesNothingAndIsReported) {
  Report Whole =
      filtered(racesIn(withMarkers("// @BEGIN(cuda-*-race)\nrace;\n// @END")));
  EXPECT_THAT(linesOf(Whole), ElementsAre(2));
  EXPECT_THAT(Whole.Warnings, SizeIs(2));
}

TEST_F(GateTest, PossibleFindingsAreShownOnRequestAndStayNotes) {
  Dir.write(".smemlint.yaml", "severities: {cuda-smem-race: error}");
  Report Whole = racesIn("race;\nrace;\n");
  Whole.Findings[1].IsPossible = true;
  Whole.Findings[1].Level = Severity::Note;
  EXPECT_THAT(linesOf(filtered(Whole)), ElementsAre(1));
  EXPECT_EQ(filtered(Whole).Hidden.Possible, 1U);
  CommandLine.Possible = true;
  EXPECT_THAT(filtered(Whole).Findings,
              ElementsAre(Field(&Finding::Level, Severity::Error),
                          Field(&Finding::Level, Severity::Note)));
}

TEST_F(GateTest, ExcludedAndContextFilesAreSilent) {
  Dir.write(".smemlint.yaml", "exclude: [vendor]");
  EXPECT_THAT(filtered(racesIn("race;", "vendor/a.cuh")).Findings, IsEmpty());
  Report Whole = racesIn("race;\nrace;");
  Whole.Findings[1].Notes.push_back({Role::Access, {Dir.path("k.cuh"), 1}, ""});
  EXPECT_THAT(linesOf(filtered(Whole, {Dir.path("a.cu")})), ElementsAre(2));
}

TEST_F(GateTest, TheExitCodeFollowsTheContract) {
  EXPECT_EQ(exitCode({}), ExitCode::Clean);
  Report Whole = racesIn("race;");
  Whole.Kernels.push_back({.Extent = Coverage::Partial});
  EXPECT_EQ(exitCode(Whole), ExitCode::Findings);
  CommandLine.FailOn = FailLevel::Error;
  EXPECT_EQ(exitCode(Whole), ExitCode::Clean);
  CommandLine.FailOnUnanalysed = true;
  EXPECT_EQ(exitCode(Whole), ExitCode::Trouble);
  CommandLine = {};
  Whole.Files.push_back({"/b.cu", "crashed"});
  EXPECT_EQ(exitCode(Whole), ExitCode::Trouble);
}

TEST_F(GateTest, ABaselineSurvivesMovedLinesAndAMovedCheckout) {
  Report Old = racesIn("x = race;\n", "old/a.cu");
  cantFail(Baseline::write(Dir.path("old/known.json"), Old, Sources));
  Baseline Known = valueOf(
      Baseline::load(Dir.write("new/known.json", Dir.read("old/known.json"))));
  Report New =
      racesIn("y = race;\r\n\tx  =  race; // why\r\nx = race;\r\n", "new/a.cu");
  Known.apply(New, Sources);
  EXPECT_THAT(linesOf(New), ElementsAre(1, 3));
  EXPECT_EQ(New.Hidden.Baseline, 1U);
}

TEST_F(GateTest, ABrokenBaselineIsNamed) {
  auto ErrorFor = [&](StringRef Text) {
    return errorOf(Baseline::load(Dir.write("known.json", Text)));
  };
  EXPECT_THAT(ErrorFor("<<<<"), HasSubstr("known.json: not valid JSON"));
  EXPECT_THAT(ErrorFor("[]"), HasSubstr("not a baseline"));
  EXPECT_THAT(ErrorFor(R"({"baselineVersion": 9})"), HasSubstr("version 9"));
  EXPECT_THAT(ErrorFor(R"({"baselineVersion": 1, "findings": [1]})"),
              HasSubstr("no fingerprint"));
  auto ErrorForLists = [&](const std::string &Findings,
                           const std::string &Kernels) {
    return ErrorFor(R"({"baselineVersion": 2, "files": [], "findings": [)" +
                    Findings + R"(], "kernels": [)" + Kernels + "]}");
  };
  EXPECT_THAT(ErrorForLists("{}", ""),
              AllOf(HasSubstr("finding 1"), HasSubstr("faults")));
  EXPECT_THAT(
      ErrorForLists("", R"({"file": "a", "name": "k", "coverage": "some"})"),
      HasSubstr("kernel 1: its coverage must be"));
  EXPECT_THAT(ErrorFor(R"({"baselineVersion": 2, "findings": []})"),
              HasSubstr("lacks the list"));
}

TEST_F(GateTest, AVersion1EntryHidesAFindingThatMovedOrMerged) {
  Report Old = racesIn("x = race;\nother;\n");
  Old.Findings[0].Evidence.Kernel = "k<1>";
  std::string Print = fingerprint(Old.Findings[0], Dir.root(), Sources);
  Baseline Known = valueOf(Baseline::parse(
      R"({"baselineVersion": 1, "findings": [{"fingerprint": ")" + Print +
          R"("}]})",
      Dir.path("known.json")));
  auto Left = [&](std::vector<Finding> Findings) {
    Report New;
    New.Findings = std::move(Findings);
    Known.apply(New, Sources);
    return linesOf(New);
  };
  Finding Stayed = Old.Findings[0], Moved = Stayed, Merged = Stayed;
  Moved.Where.Line = 2;
  EXPECT_THAT(Left({Moved}), ElementsAre(2));
  Moved.Notes = {{Role::OtherAccess, Stayed.Where, ""}};
  EXPECT_THAT(Left({Moved}), IsEmpty());
  // The entry is for one finding, and the one that stayed has the first claim.
  EXPECT_THAT(Left({Moved, Stayed}), ElementsAre(2));
  Merged.Evidence.Kernel = "another";
  EXPECT_THAT(Left({Merged}), ElementsAre(1));
  Merged.Merged = {Stayed};
  EXPECT_THAT(Left({Merged}), IsEmpty());
}

TEST_F(GateTest, EachHiddenFindingIsCountedOnce) {
  Dir.write(".smemlint.yaml", "exclude: [vendor]");
  EXPECT_EQ(filtered(racesIn("race;", "vendor/a.cuh")).Hidden.Excluded, 1U);
  Report Whole = racesIn(withMarkers("race;\nrace; // @\nrace; // @\n"));
  Whole.Findings[0].IsPossible = Whole.Findings[1].IsPossible = true;
  // Possible, NOLINT, baseline, switched off, excluded.
  EXPECT_THAT(filtered(Whole).Hidden, FieldsAre(1, 1, 0, 0, 0));
  CommandLine.Switches[findCheck("cuda-smem-race")] = false;
  EXPECT_THAT(filtered(Whole).Hidden, FieldsAre(0, 0, 0, 1, 0));
}

TEST_F(GateTest, APossibleFindingInTheBaselineExcusesNoDefiniteOne) {
  Report Whole = racesIn("race;");
  Whole.Findings[0].IsPossible = true;
  cantFail(Baseline::write(Dir.path("known.json"), Whole, Sources));
  Baseline Known = valueOf(Baseline::load(Dir.path("known.json")));
  Report HeldBack = filtered(Whole);
  Known.apply(HeldBack, Sources);
  EXPECT_THAT(HeldBack.Hidden, FieldsAre(0, 0, 0, 0, 0));
  Whole.Findings[0].IsPossible = false;
  Known.apply(Whole, Sources);
  EXPECT_THAT(Whole.Findings, SizeIs(1));
}

} // namespace
} // namespace smemlint
