// No option may make the real program write over what it reads.

#include "tests/support/TestKernels.h"
#include "tests/support/TestProject.h"

using namespace llvm;
using namespace testing;

namespace smemlint {
namespace {

const std::string Racy = reversal("");

class Destinations : public Test, public TestProject {
protected:
  Destinations() { write("a.cu", Racy); }

  std::map<std::string, std::string> contents() const {
    std::map<std::string, std::string> Texts;
    for (const std::string &File : filesIn(""))
      Texts[File] = valueOf(readFile(File));
    return Texts;
  }

  /// The command line must fail with \p Message, and leave the folder as it is.
  void expectRefusal(std::vector<StringRef> Words, const char *Message) {
    auto Before = contents();
    Words.insert(Words.begin(), SMEMLINT_PROGRAM);
    Words.insert(find(Words, "--"), "--cuda-path=none");
    EXPECT_THAT(run(Words), exits(2, "", HasSubstr(Message)));
    EXPECT_EQ(contents(), Before) << Message;
  }
};

TEST_F(Destinations, NoCommandOverwritesASource) {
  write("b.cu", "");
  expectRefusal({"--write-baseline", "a.cu", "b.cu"},
                "as in '--write-baseline=.smemlint-baseline.json'");
  const char *Message = "would overwrite the source file 'a.cu'";
  expectRefusal({"-o", "a.cu"}, Message);
  expectRefusal({"--diff", "-o", "a.cu", "b.cu"}, Message);
  expectRefusal({"report", "--html", "-o", "a.cu", "b.cu"}, Message);
  expectRefusal({"verify", "-o", "a.cu", "b.cu"}, Message);
  expectRefusal({"verify", "--emit", "a.cu", "b.cu"}, Message);
}

TEST_F(Destinations, AnotherNameDoesNotHideAnInput) {
  write("b.cu", "");
  write("kernel.txt", Racy);
  ASSERT_FALSE(sys::fs::create_link("b.cu", path("symbolic")));
  ASSERT_FALSE(sys::fs::create_hard_link(path("a.cu"), path("hard")));
  expectRefusal({"-o", "symbolic", "a.cu"}, "the source file 'symbolic'");
  expectRefusal({"-o", "hard"}, "'a.cu', which this run reads");
  expectRefusal({"-o", "./kernel.txt", "kernel.txt"}, "'kernel.txt', which");
}

TEST_F(Destinations, AHeaderThatOnlyTheParseFindsIsAnInput) {
  write("a.cu", "#define TABLE \"table.def\"\n#include TABLE\n" + Racy);
  write("table.def", "// Sizes.\n");
  const char *Message = "'table.def', which this run reads";
  expectRefusal({"--fix", "-o", "table.def"}, Message);
  expectRefusal({"--write-baseline=table.def"}, Message);
  expectRefusal({"--dump-ir", "-o", "table.def"}, Message);
  expectRefusal({"report", "-o", "table.def"}, Message);
  expectRefusal({"verify", "-o", "table.def"}, Message);
}

TEST_F(Destinations, SettingsAreInputs) {
  write(".smemlint.yaml", "flags: ['@config.rsp']");
  write("build/compile_commands.json",
        R"([{"directory": "..", "file": "a.cu", "command": "nvcc @db.rsp"}])");
  for (const char *Name : {"config.rsp", "db.rsp", "typed.rsp"})
    write(Name, "-DA");
  for (const char *Name : {".smemlint.yaml", "build/compile_commands.json",
                           "config.rsp", "db.rsp", "typed.rsp"})
    expectRefusal({"-o", Name, "--", "@typed.rsp"}, "which this run reads");
}

TEST_F(Destinations, OnlyANewBaselineReplacesABaseline) {
  expectRefusal({"--write-baseline=known", "-o", "./known"}, "the baseline");
  ASSERT_THAT(lint({"--write-baseline=known"}), exits(0, "", _));
  expectRefusal({"--baseline=known", "-o", "known"}, "'known', which");
  expectRefusal({"--baseline=known", "--write-baseline=new", "-o", "known"},
                "the baseline 'known'");
  write("a.cu", "");
  EXPECT_THAT(lint({"--baseline=known", "--write-baseline=known"}),
              exits(0, "", _));
  EXPECT_THAT(read("known"), HasSubstr(R"("findings": [])"));
}

TEST_F(Destinations, AnOldReportIsReplaced) {
  write("report.txt", "old");
  EXPECT_THAT(lint({"-o", "report.txt"}), exits(1, "", _));
  EXPECT_THAT(read("report.txt"), HasSubstr("[cuda-smem-race]"));
}

} // namespace
} // namespace smemlint
