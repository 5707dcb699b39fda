// One CMake project, from its first lint to a repaired regression, through the
// gate, clang-tidy and the editor.

#include "tests/support/TestTools.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace testing;

namespace smemlint::lsp {
namespace {

constexpr StringLiteral Header = "include/reverse.cuh";

void writeProject(const TestProject &Project) {
  Project.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(reverse CUDA)
add_executable(reverse src/main.cu src/legacy.cu)
target_include_directories(reverse PRIVATE include)
target_compile_definitions(reverse PRIVATE TILE=64)
target_compile_options(reverse PRIVATE --expt-relaxed-constexpr -Xcompiler=-Wall)
)");
  Project.write(Header, R"(#pragma once
static __global__ void reverse(int *data) {
  __shared__ int tile[TILE];
  int t = threadIdx.x;
  tile[t] = data[t];
  __syncthreads();
  data[t] = tile[TILE - 1 - t];
}
)");
  Project.write("src/main.cu", R"(#include <reverse.cuh>
int main(int count, char **) {
  int *data;
  cudaMalloc(&data, TILE * sizeof(int));
  reverse<<<1, TILE>>>(data);
  return min(count, 0);
}
)");
  Project.write("src/legacy.cu", R"(__global__ void clear() {
  extern __shared__ int words[];
  words[threadIdx.x] = 0;
}
void clearAll() { clear<<<1, TILE>>>(); }
)");
}

TEST(Workflow, ADeletedBarrierIsCaughtEverywhereAndRepaired) {
  if (!sys::findProgramByName("nvcc"))
    GTEST_SKIP() << "there is no nvcc on PATH to configure for";
  TestProject Project;
  writeProject(Project);
  ASSERT_THAT(Project.run({"cmake", "-G", "Ninja", "-B", "build",
                           "-DCMAKE_CUDA_COMPILER=nvcc",
                           "-DCMAKE_CUDA_ARCHITECTURES=80",
                           "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"}),
              exits(0, _, _));

  auto Gate = [&] {
    return Project.run({SMEMLINT_PROGRAM, "--baseline=known.json"});
  };
  EXPECT_THAT(Project.run({SMEMLINT_PROGRAM}),
              exits(1, HasSubstr("[cuda-smem-missing-size]"), _));
  EXPECT_THAT(Project.run({SMEMLINT_PROGRAM, "--write-baseline=known.json"}),
              exits(0, "", _));
  EXPECT_THAT(Gate(), exits(0, "", _));

  std::string Sound = Project.read(Header);
  Project.write(Header, replaced(Sound, "  __syncthreads();\n", ""));
  ProcessResult Failed = Gate();
  ASSERT_THAT(Failed, exits(1, StartsWith("include/reverse.cuh:6:13: "), _));
  std::string FirstLine = StringRef(Failed.Output).split('\n').first.str();
  EXPECT_THAT(FirstLine, EndsWith("[cuda-smem-race]"));
  EXPECT_THAT(Failed.Output, Not(HasSubstr("legacy.cu")));

  EXPECT_THAT(runTidy(Project,
                      Project.run({SMEMLINT_PROGRAM, "clang-commands"}),
                      {"--checks=-*,cuda-*", "src/main.cu"}),
              exits(0, HasSubstr(FirstLine), _));

  TestEditor Editor(Project, proxyCommand(Project, ""));
  Editor.initialize();
  Editor.open("src/main.cu", Project.read("src/main.cu"));
  Editor.open(Header, Project.read(Header));
  Editor.awaitCodes("src/main.cu", {"cuda-smem-race"});
  for (const json::Value &Shown : Editor.awaitCodes(Header, {"cuda-smem-race"}))
    EXPECT_THAT(FirstLine, HasSubstr(stringAt(Shown, "message").str()));

  std::vector<json::Value> Actions = Editor.actions(Header, 5);
  ASSERT_EQ(Actions.size(), 1U);
  Editor.call("textDocument/documentSymbol", Editor.about("src/main.cu"));
  Editor.discardMessages();
  Editor.apply(Actions.front());
  // These lists hold clangd's too, which has errors if left with nvcc's flags.
  Editor.awaitCodes(Header, {});
  Editor.awaitCodes("src/main.cu", {});
  Editor.save(Header);
  EXPECT_EQ(Editor.shutDown(), 0);
  EXPECT_EQ(Project.read(Header), Sound);
  EXPECT_THAT(Gate(), exits(0, "", _));
}

} // namespace
} // namespace smemlint::lsp
