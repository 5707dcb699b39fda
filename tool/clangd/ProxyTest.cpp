#include "tests/support/TestTools.h"
#include <csignal>

using namespace llvm;
using namespace testing;

namespace smemlint::lsp {
namespace {

constexpr const char *Race = "cuda-smem-race", *Unused = "-Wunused-value";

/// A file that only nvcc's flags and dialect make sound, with a finding of each
/// server.
class Proxy : public Test, public TestProject {
protected:
  Proxy() {
    write("include/size.h", "#define SIZE (2 * HALF)\n");
    write("a.cu", replaced(RacyReverse, "  data[t] =", "/*😀*/data[t] =") +
                      "#include <size.h>\n"
                      "int least(int n) { n + 1; return min(n, SIZE); }\n");
    write("build/compile_commands.json",
          R"([{"directory": "..", "file": "a.cu", "command": "nvcc -Iinclude )"
          R"(-DHALF=32 --expt-relaxed-constexpr -Xcompiler=-fPIC )"
          R"(-gencode arch=compute_80,code=sm_80 -c a.cu"}])");
  }

  std::vector<json::Value> start(StringRef Capabilities = "{}") {
    Editor.initialize(Capabilities);
    Editor.open("a.cu", read("a.cu"));
    return Editor.awaitCodes("a.cu", {Unused, Race});
  }

  bool findsTheKernelsDefinition() {
    json::Value Answer =
        Editor.call("textDocument/definition",
                    Editor.about("a.cu", {{"position", Position{6, 24}}}));
    ArrayRef<json::Value> Places = arrayAt(Answer, "result");
    return Places.size() == 1 && integerAt(Places[0], "range.start.line") == 0;
  }

  TestEditor Editor{*this, proxyCommand(*this, "--cuda-path=none")};
};

TEST_F(Proxy, MergesBothServers) {
  std::vector<json::Value> Shown = start();
  ASSERT_EQ(Shown.size(), 2U);
  EXPECT_EQ(integerAt(Shown[1], "range.start.character"), 16);
  EXPECT_TRUE(findsTheKernelsDefinition());
  EXPECT_THAT(Editor.hover("a.cu", {0, 18}),
              AllOf(HasSubstr("void reverse(int *data)"),
                    HasSubstr("static: 256 bytes")));
  EXPECT_THAT(Editor.hover("a.cu", {2, 6}),
              AllOf(HasSubstr("int"), Not(HasSubstr("static:"))));

  Editor.replace("a.cu", {{4, 0}, {4, 0}}, "__syncthreads();");
  Editor.awaitCodes("a.cu", {Unused});
  EXPECT_EQ(Editor.shutDown(), 0);
}

TEST_F(Proxy, UsesTheEncodingThatClangdChose) {
  std::vector<json::Value> Shown = start(R"({"offsetEncoding": ["utf-8"]})");
  ASSERT_EQ(Shown.size(), 2U);
  EXPECT_EQ(integerAt(Shown[1], "range.start.character"), 18);
}

TEST_F(Proxy, ClangdGoesOnWhenSmemlintDies) {
  start();
  kill(Editor.awaitChildren(2).at(1), SIGKILL);
  EXPECT_THAT(printed(Editor.awaitMethod("window/showMessage")),
              HasSubstr("smemlint stopped"));
  Editor.awaitCodes("a.cu", {Unused});
  EXPECT_THAT(Editor.hover("a.cu", {0, 18}), HasSubstr("void reverse"));
  EXPECT_EQ(Editor.shutDown(), 0);
}

TEST_F(Proxy, EndsWithClangdSoThatTheEditorRestartsIt) {
  Editor.initialize();
  kill(Editor.awaitChildren(2).at(0), SIGKILL);
  EXPECT_EQ(Editor.server().finish(), 128 + SIGKILL);
}

TEST_F(Proxy, BadMessagesGetErrorsAndSpareClangd) {
  start();
  for (StringRef Body : {"{", "[]", R"({"method": "x"})"}) {
    Editor.server().send(Body);
    EXPECT_TRUE(findField(Editor.awaitAnswer(nullptr), "error"));
  }
  for (StringRef Method : {"textDocument/hover", "textDocument/codeAction"})
    EXPECT_TRUE(findField(Editor.call(Method, 7), "error"));
  Editor.server().send(notification("textDocument/didOpen", 7));
  EXPECT_TRUE(findsTheKernelsDefinition());
}

TEST(ProxyProgram, OtherUsesOfClangdPassThrough) {
  EXPECT_THAT(TestProject().run({"SMEMLINT_CLANGD=" SMEMLINT_REAL_CLANGD,
                                 SMEMLINT_CLANGD_PROGRAM, "--version"}),
              exits(0, HasSubstr("clangd version"), ""));
}

TEST(ProxyProgram, NeverTakesItselfForClangd) {
  TestProject Project;
  ASSERT_FALSE(
      sys::fs::create_link(SMEMLINT_CLANGD_PROGRAM, Project.path("clangd")));
  EXPECT_THAT(Project.run({"SMEMLINT_CLANGD=", "PATH=" + Project.root(),
                           "clangd", "--version"}),
              exits(2, "", HasSubstr("cannot find 'clangd'")));
}

TEST(ClangCommands, LeaveOutWhatAnotherCompilerBuilds) {
  TestProject Project;
  Project.write("a.cu", RacyReverse);
  Project.write(
      "compile_commands.json",
      R"([{"directory": ".", "file": "a.cu", "command": "clang++"}])");
  EXPECT_THAT(Project.run({SMEMLINT_PROGRAM, "clang-commands"}),
              exits(0, "[]\n", ""));
}

} // namespace
} // namespace smemlint::lsp
