#include "engine/clang/parse/Toolkit.h"
#include "tests/support/ScratchFolder.h"
#include "gtest/gtest.h"

namespace smemlint {
namespace {

void writeHeaders(const ScratchFolder &Scratch, llvm::StringRef Folder) {
  Scratch.write(Folder + "/cuda_runtime_api.h",
                "#define CUDART_VERSION  12040\n");
  Scratch.write(Folder + "/crt/host_defines.h", "");
}

TEST(Toolkit, HintIsRootOrCompiler) {
  ScratchFolder Scratch;
  writeHeaders(Scratch, "cuda/include");
  std::string Root = Scratch.path("cuda");
  EXPECT_EQ(findToolkit(Root), Root);
  EXPECT_EQ(findToolkit(Scratch.write("cuda/bin/nvcc", "")), Root);
  EXPECT_EQ(toolkitVersion(Root), 12040u);
}

TEST(Toolkit, WrongHintFindsNothing) {
  ScratchFolder Scratch;
  EXPECT_EQ(findToolkit(Scratch.path("")), "");
  EXPECT_EQ(toolkitVersion(Scratch.path("")), 0u);
}

TEST(Toolkit, CondaLayout) {
  ScratchFolder Scratch;
  writeHeaders(Scratch, "env/targets/x86_64-linux/include");
  writeHeaders(Scratch, "env/targets/sbsa-linux/include");
  EXPECT_EQ(findToolkit(Scratch.path("env")), Scratch.path("env"));
}

TEST(Toolkit, EnvironmentComesFirst) {
  ScratchFolder Scratch;
  writeHeaders(Scratch, "cuda/include");
  // The child's environment dies with it.
  EXPECT_EXIT(
      {
        setenv("CUDA_PATH", Scratch.path("cuda").c_str(), 1);
        _exit(findToolkit() != Scratch.path("cuda"));
      },
      testing::ExitedWithCode(0), "");
}

} // namespace
} // namespace smemlint
