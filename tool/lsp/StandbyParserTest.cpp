// The paused parser must serve edits, and must never serve stale headers.

#include "tests/support/TestEditor.h"
#include <csignal>

using namespace llvm;
using namespace testing;

namespace smemlint::lsp {
namespace {

constexpr const char *Race = "cuda-smem-race";
constexpr Range BeforeTheRead = {{5, 0}, {5, 0}}, FirstLine = {{0, 0}, {1, 0}};

/// a.cu is open and races, since its header makes SYNC nothing.
class StandbyParser : public Test, public TestProject {
protected:
  StandbyParser() {
    write("none.h", "#define SYNC\n");
    write("barrier.h", "#define SYNC __syncthreads();\n");
    Editor.initialize();
    Editor.open("a.cu", "#include \"none.h\"\n" +
                            replaced(RacyReverse, "data[t];", "data[t]; SYNC"));
    Editor.awaitCodes("a.cu", {Race});
  }

  /// Waits for the analysis to end.
  std::vector<pid_t> idleChildren() {
    Editor.actions("a.cu", 0);
    return Editor.awaitChildren(1);
  }

  void touchBody() { Editor.replace("a.cu", BeforeTheRead, " "); }

  TestEditor Editor{*this, {SMEMLINT_PROGRAM, "lsp", "--cuda-path=none"}};
};

TEST_F(StandbyParser, OneProcessServesEveryEditOfTheBody) {
  std::vector<pid_t> First = idleChildren();
  Editor.replace("a.cu", BeforeTheRead, "__syncthreads();\n");
  Editor.awaitCodes("a.cu", {});
  Editor.replace("a.cu", {{5, 0}, {6, 0}}, "\n\n");
  for (const json::Value &Shown : Editor.awaitCodes("a.cu", {Race}))
    EXPECT_EQ(*findField(Shown, "range"), toJSON(Range{{7, 12}, {7, 24}}));
  EXPECT_EQ(idleChildren(), First);
}

TEST_F(StandbyParser, AnEditedIncludeIsRead) {
  Editor.replace("a.cu", FirstLine, "#include \"barrier.h\"\n");
  EXPECT_THAT(Editor.awaitCodes("a.cu", {}), IsEmpty());
}

TEST_F(StandbyParser, AHeaderThatChangesUnannouncedIsReadAgain) {
  idleChildren();
  write("none.h", read("barrier.h"));
  touchBody();
  EXPECT_THAT(Editor.awaitCodes("a.cu", {}), IsEmpty());
}

TEST_F(StandbyParser, AnUnsavedHeaderIsRead) {
  Editor.open("none.h", read("barrier.h"));
  Editor.awaitCodes("a.cu", {});
  Editor.replace("none.h", FirstLine, read("none.h"));
  touchBody();
  EXPECT_THAT(Editor.awaitCodes("a.cu", {Race}), SizeIs(1));
}

TEST_F(StandbyParser, ALargePasteIsRead) {
  Editor.replace("a.cu", BeforeTheRead,
                 std::string(1 << 20, ' ') + "__syncthreads();");
  EXPECT_THAT(Editor.awaitCodes("a.cu", {}), IsEmpty());
}

TEST_F(StandbyParser, ItsDeathCostsOnlyTime) {
  for (pid_t Parser : idleChildren())
    kill(Parser, SIGKILL);
  Editor.replace("a.cu", BeforeTheRead, "__syncthreads();");
  EXPECT_THAT(Editor.awaitCodes("a.cu", {}), IsEmpty());
}

TEST_F(StandbyParser, ClosingTheFileEndsIt) {
  ASSERT_THAT(idleChildren(), SizeIs(1));
  Editor.server().send(
      notification("textDocument/didClose", Editor.about("a.cu")));
  EXPECT_THAT(Editor.awaitChildren(0), IsEmpty());
}

} // namespace
} // namespace smemlint::lsp
