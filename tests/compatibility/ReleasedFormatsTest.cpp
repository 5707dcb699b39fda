// Users keep the files that a release read and wrote. testdata/released holds a
// sample of each, and today's program must still make the same of them.

#include "runtime-verify/runner/Plan.h"
#include "tests/support/TestProject.h"
#include "tool/base/Json.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace testing;

namespace smemlint {
namespace {

constexpr StringLiteral Samples =
    SMEMLINT_SOURCE_DIR "/testdata/released/0.1.0/";

std::string sample(StringRef Name) {
  return valueOf(readFile((Samples + Name).str()));
}

json::Value parsed(StringRef Text) {
  Expected<json::Value> Document = parseJson(Text);
  if (Document)
    return std::move(*Document);
  ADD_FAILURE() << toString(Document.takeError());
  return nullptr;
}

/// Adds a line to \p Lost for each field of \p Old that \p New lacks or has
/// changed. \p New may have more keys and more notes, and other wording.
void findLostFields(const json::Value &Old, const json::Value *New,
                    const std::string &Path, std::string &Lost) {
  StringRef Key = StringRef(Path).rsplit('/').second;
  if (!New || New->kind() != Old.kind()) {
    Lost += Path + " is gone, or has another type\n";
  } else if (const json::Object *Fields = Old.getAsObject()) {
    for (const auto &[Name, Field] : *Fields)
      findLostFields(Field, New->getAsObject()->get(Name),
                     Path + "/" + Name.str(), Lost);
  } else if (Key == "notes" || Key == "reasons") {
    for (const json::Value &Note : *Old.getAsArray())
      if (none_of(*New->getAsArray(), [&](const json::Value &Candidate) {
            std::string Differences;
            findLostFields(Note, &Candidate, Path + "/note", Differences);
            return Differences.empty();
          }))
        Lost += formatv("{0} lacks {1}\n", Path, Note);
  } else if (const json::Array *Items = Old.getAsArray()) {
    if (Items->size() != New->getAsArray()->size())
      Lost += Path + " has another length\n";
    for (auto [Index, Pair] : enumerate(zip(*Items, *New->getAsArray())))
      findLostFields(std::get<0>(Pair), &std::get<1>(Pair),
                     Path + "/" + std::to_string(Index), Lost);
  } else if (Old != *New &&
             !is_contained({"toolVersion", "message", "title"}, Key)) {
    Lost += formatv("{0} was {1}, and is {2}\n", Path, Old, *New);
  }
}

std::string lostFields(StringRef Old, StringRef New) {
  std::string Lost;
  json::Value Today = parsed(New);
  findLostFields(parsed(Old), &Today, "", Lost);
  return Lost;
}

/// A copy of the samples, since a user's project is not where they were made.
class Released : public Test, public TestProject {
protected:
  Released() {
    EXPECT_THAT(run({"cp", "-R", (Samples + ".").str(), "."}),
                exits(0, "", ""));
  }
};

TEST_F(Released, TheConfigurationChoosesFindingsAndSeverities) {
  std::string Said = lint().Output;
  // checks and exclude
  EXPECT_THAT(Said, Not(HasSubstr("[cuda-implicit-warp-sync]")));
  EXPECT_THAT(Said, Not(HasSubstr("vendored.cu")));
  // severities and flags
  EXPECT_THAT(Said, ContainsRegex("mirror.cuh:7:22: error: [^\n]*tile.127."));
  // arch, assume-block, assume and possible
  EXPECT_THAT(Said, ContainsRegex("kernels.cu:42:3: error: [^\n]*sm_86"));
  EXPECT_THAT(Said, HasSubstr("96 threads"));
  EXPECT_THAT(Said, ContainsRegex("kernels.cu:48:19: error: [^\n]*65536"));
  EXPECT_THAT(Said, ContainsRegex("kernels.cu:54:21: note: "));
}

TEST_F(Released, WithoutTheConfigurationItsHiddenFindingsShow) {
  ASSERT_FALSE(sys::fs::remove(path(".smemlint.yaml")));
  EXPECT_THAT(lint({"--", "-Iinclude", "-DTILE=128"}),
              exits(1,
                    AllOf(HasSubstr("[cuda-implicit-warp-sync]"),
                          HasSubstr("vendored.cu")),
                    _));
}

TEST_F(Released, TheConfigurationChoosesTheExitCode) {
  // fail-on
  EXPECT_EQ(lint({"src/kernels.cu"}).Status, 1);
  EXPECT_THAT(lint({"src/kernels.cu", "--checks=-*,cuda-smem-out-of-bounds"}),
              exits(0, HasSubstr(": warning: "), _));
  // fail-on-unanalysed
  EXPECT_THAT(lint({"src/partial.cu"}), exits(2, "", _));
}

TEST_F(Released, TheBaselineHidesItsFindingsAndNoOthers) {
  EXPECT_THAT(lint({"--baseline=baseline.json", "src/kernels.cu"}),
              exits(0, "", HasSubstr("5 in the baseline")));
  EXPECT_THAT(lint({"--baseline=baseline.json", "src/kernels.cu",
                    "--checks=cuda-implicit-warp-sync"}),
              exits(0, HasSubstr("[cuda-implicit-warp-sync]"),
                    HasSubstr("5 in the baseline")));
}

TEST_F(Released, TheReportKeepsEveryFieldAndFingerprint) {
  EXPECT_EQ(lostFields(sample("report.json"), lint({"--format=json"}).Output),
            "");
}

TEST_F(Released, TheBundleGivesTheSameVerdicts) {
  ProcessResult Result =
      run({SMEMLINT_PROGRAM, "verify", "--results=bundle", "--format=json"});
  EXPECT_THAT(Result, exits(1, HasSubstr("confirmed and fix verified"), ""));
  EXPECT_EQ(lostFields(sample("verdicts.json"), Result.Output), "");
}

/// What is left of a sample after it is read as a \p Record.
template <typename Record> std::string reprinted(StringRef Name) {
  Record Whole;
  EXPECT_EQ(runner::parse(sample(Name), Whole), "");
  return runner::print(Whole);
}

TEST(ReleasedBundle, ThePlanAndTheResultsAreReadWhole) {
  EXPECT_EQ(reprinted<runner::Plan>("bundle/plan"), sample("bundle/plan"));
  EXPECT_EQ(reprinted<runner::Results>("bundle/results"),
            sample("bundle/results"));
}

TEST(LostFields, AreThoseThatWentOrChanged) {
  StringRef Old = R"({"a": [1], "notes": [{"role": "x", "message": "m"}]})";
  EXPECT_EQ(lostFields(Old, R"({"a": [1], "b": 2, "notes": [{"role": "y"},
                                {"role": "x", "message": "reworded"}]})"),
            "");
  EXPECT_THAT(
      lostFields(Old, R"({"a": [2], "notes": [{"role": "x"}]})"),
      AllOf(HasSubstr("/a/0 was 1, and is 2"), HasSubstr("/notes lacks")));
  EXPECT_THAT(
      lostFields(Old, R"({"a": []})"),
      AllOf(HasSubstr("/a has another length"), HasSubstr("/notes is gone")));
}

} // namespace
} // namespace smemlint
