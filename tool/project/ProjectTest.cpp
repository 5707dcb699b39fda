#include "tool/project/Project.h"
#include "tests/support/TestFolder.h"
#include "tool/base/Paths.h"

using namespace llvm;
using namespace testing;

namespace smemlint {
namespace {

constexpr char Kernel[] = "__global__ void k() { __shared__ int s; }\n";
constexpr char Launcher[] = "__global__ void k() { __shared__ int s; }\n"
                            "void launch(int n) { k<<<1, n>>>(); }\n";

class ProjectTest : public Test {
protected:
  ProjectTest() {
    Options.Toolkit = "none";
    Dir.write(".git/HEAD", "");
  }

  Expected<Project> load(ArrayRef<StringRef> Paths) {
    Options.Paths.clear();
    for (StringRef Path : Paths)
      Options.Paths.push_back(Dir.path(Path));
    Configuration Config(CommandLine);
    SourceFiles Sources;
    return loadProject(Options, Config, Sources);
  }

  std::vector<std::string> namesOf(ArrayRef<SourceUnit> Units) {
    std::vector<std::string> Names;
    for (const SourceUnit &Unit : Units)
      Names.push_back(relativePath(Dir.root(), Unit.Request.Path));
    return Names;
  }

  std::vector<std::string> units(ArrayRef<StringRef> Paths = {"."}) {
    return namesOf(valueOf(load(Paths)).Units);
  }

  ParseRequest request(StringRef Path) {
    Project Loaded = valueOf(load({Path}));
    return Loaded.Units.empty() ? ParseRequest() : Loaded.Units[0].Request;
  }

  TestFolder Dir;
  ProjectOptions Options;
  Settings CommandLine;
};

TEST_F(ProjectTest, SearchesFoldersButNotBuildTreesOrLoops) {
  Dir.write("src/a.cu", "");
  Dir.write("src/plain.cpp", "int f() { return 1; }");
  Dir.write("src/cuda.cpp", Kernel);
  Dir.write("src/hip.cpp",
            "#include <hip/hip_runtime.h>\n" + std::string(Kernel));
  Dir.write("out/CMakeCache.txt", "");
  Dir.write("out/probe.cu", "");
  Dir.write(".hidden/b.cu", "");
  ASSERT_FALSE(sys::fs::create_link(Dir.root(), Dir.path("src/loop")));
  ASSERT_FALSE(sys::fs::create_link("src", Dir.path("alias")));
  ASSERT_FALSE(sys::fs::create_link("src/a.cu", Dir.path("same.cu")));
  EXPECT_THAT(units(), ElementsAre("src/a.cu", "src/cuda.cpp"));
}

TEST_F(ProjectTest, ExtensionsMayBeInCapitals) {
  Dir.write("A.CU", "");
  Dir.write("B.CUH", Kernel);
  EXPECT_THAT(units(), ElementsAre("A.CU", "B.CUH"));
}

TEST_F(ProjectTest, TheConfigurationHasTwoNamesButNotBoth) {
  Dir.write("a.cu", "");
  Dir.write(".smemlint.yml", "arch: sm_75");
  EXPECT_THAT(request("a.cu").Archs, ElementsAre(75));
  Dir.write(".smemlint.yaml", "");
  EXPECT_THAT(errorOf(load({"."})), HasSubstr("keep one"));
}

TEST_F(ProjectTest, NothingToDoIsAnErrorUnlessItWasExcluded) {
  Dir.write("empty/notes.txt", "");
  EXPECT_THAT(errorOf(load({"empty"})), HasSubstr("no CUDA sources in"));
  EXPECT_THAT(errorOf(load({"absent.cu"})), HasSubstr("No such file"));
  Dir.write(".smemlint.yaml", "exclude: [vendor]");
  Dir.write("vendor/a.cu", "");
  EXPECT_THAT(units({"vendor/a.cu"}), IsEmpty());
}

TEST_F(ProjectTest, AnIncludedSourceIsNoUnitUnlessItIsAProgram) {
  Dir.write("kernels.cu", Kernel);
  Dir.write("main.cu", "#include \"kernels.cu\"\nint main() {}");
  Dir.write("test.cu", "#include \"main.cu\"");
  Project Loaded = valueOf(load({"."}));
  EXPECT_THAT(namesOf(Loaded.Units), ElementsAre("main.cu", "test.cu"));
  EXPECT_THAT(namesOf(Loaded.Included), ElementsAre("kernels.cu"));
}

TEST_F(ProjectTest, AHeaderGoesThroughItsIncluderOrAlone) {
  Dir.write("include/used.cuh", Kernel);
  Dir.write("include/lonely.cuh", Kernel);
  Dir.write("include/types.cuh", "struct S {};");
  std::string Includer = Dir.write("src/a.cu", "#include <used.cuh>");
  Project Loaded = valueOf(load({"include"}));
  EXPECT_THAT(namesOf(Loaded.Units),
              ElementsAre("include/lonely.cuh", "src/a.cu"));
  EXPECT_THAT(Loaded.ContextFiles, ElementsAre(Includer));
}

TEST_F(ProjectTest, AHeaderGoesThroughASourceThatInstantiatesItsKernels) {
  Dir.write("k.cuh", "template <class T> __global__ void k(T) {}\n"
                     "template <class T> void go(T x) { k<<<1, 1>>>(x); }");
  Dir.write("a.cu", "#include \"k.cuh\"");
  Dir.write("b.cu", "#include \"k.cuh\"\nvoid f() { go(1); }");
  EXPECT_THAT(units({"k.cuh"}), ElementsAre("b.cu"));
  EXPECT_THAT(units({"a.cu", "k.cuh"}), ElementsAre("a.cu", "b.cu"));
}

TEST_F(ProjectTest, FindsHeadersAboveAFolderThatIsNoCheckout) {
  TestFolder Plain;
  Plain.write("include/lib/api.h", "");
  Options.Paths = {Plain.write("src/gpu/a.cu", "#include <lib/api.h>")};
  Configuration Config(CommandLine);
  SourceFiles Sources;
  EXPECT_THAT(
      valueOf(loadProject(Options, Config, Sources)).Units.at(0).Request.Flags,
      ElementsAre("-I" + Plain.path("include")));
}

TEST_F(ProjectTest, KeepsOnlyTheCommandsThatMayChangeAFile) {
  Dir.write("a.cu", "int n = SIZE;");
  Dir.write("compile_commands.json", R"([
    {"directory": ".", "file": "a.cu", "command": "nvcc -DSIZE=1 -arch=sm_80"},
    {"directory": ".", "file": "a.cu",
     "command": "nvcc -DSIZE=1 -Dlib_EXPORTS -arch=sm_90"},
    {"directory": ".", "file": "a.cu", "command": "nvcc -DSIZE=2"}])");
  SourceUnit Unit = valueOf(load({"."})).Units.at(0);
  EXPECT_THAT(Unit.Request.Archs, ElementsAre(90, 80));
  EXPECT_THAT(Unit.OtherCommands, ElementsAre(Field(&ParseRequest::Flags,
                                                    ElementsAre("-DSIZE=2"))));
}

TEST_F(ProjectTest, FindsTheNearestFolderForEachHeader) {
  Dir.write("one/src/a.cu", "#include \"util.h\"\n#include <lib/api.h>\n"
                            "#include <stdio.h>\n#include \"string.h\"");
  Dir.write("one/include/util.h", "");
  Dir.write("two/util.h", "");
  Dir.write("two/stdio.h", "");
  Dir.write("two/string.h", "");
  Dir.write("third/lib/api.h", "");
  EXPECT_THAT(request("one/src/a.cu").Flags,
              ElementsAre("-iquote", Dir.path("one/include"),
                          "-I" + Dir.path("third")));
}

TEST_F(ProjectTest, DoesNotGuessBetweenOtherProgramsHeaders) {
  Dir.write("a/main.cu", "#include \"sizes.h\"");
  Dir.write("b/sizes.h", "#define N 1");
  Dir.write("c/sizes.h", "#define N 2");
  Dir.write("ab/sizes.h", "#define N 3");
  EXPECT_THAT(request("a/main.cu").Flags, IsEmpty());
  Dir.write("fft-cuda/main.cu", "#include \"sizes.h\"");
  Dir.write("fft-omp/sizes.h", "#define N 4");
  EXPECT_THAT(request("fft-cuda/main.cu").Flags,
              ElementsAre("-iquote", Dir.path("fft-omp")));
}

TEST_F(ProjectTest, DoesNotLetWrappersHideCudasHeaders) {
  Dir.write("a.cu", "#include <cuda.h>\n#include <other_gpu.h>");
  Dir.write("vendors/cuda.h", "");
  Dir.write("vendors/other_gpu.h", "");
  EXPECT_THAT(request("a.cu").Flags, IsEmpty());
}

TEST_F(ProjectTest, TakesHostFilesThatCallALauncher) {
  Dir.write("gpu/kernels/a.cu", "#include \"api.h\"\n" + std::string(Launcher));
  Dir.write("include/api.h", "void launch(int);");
  Dir.write("gpu/beside.cpp", "void f() { launch(1); }");
  Dir.write("gpu/unrelated.cpp", "void g() { other(); }");
  Dir.write("app/far.cpp", "#include \"api.h\"\nvoid h() { launch(2); }");
  Dir.write("app/namesake.cpp", "void i() { launch(3); }");
  Dir.write("gpu/plain.c", "void j(void) { launch(4); }");
  EXPECT_THAT(units(), ElementsAre("app/far.cpp", "gpu/beside.cpp",
                                   "gpu/kernels/a.cu", "gpu/plain.c"));
}

TEST_F(ProjectTest, FindsADatabaseAndPrefersItsNvccCommand) {
  Dir.write("src/a.cu", "");
  Dir.write("src/new.cu", "");
  Dir.write("build/release/inc.rsp", "-I../../inc");
  Dir.write("build/release/compile_commands.json", R"([
    {"directory": ".", "file": "../../src/a.cu",
     "arguments": ["gcc", "-E", "-DSTEP"]},
    {"directory": ".", "file": "../../src/a.cu",
     "command": "nvcc --options-file inc.rsp -arch=sm_86 -c ../../src/a.cu"}])");
  for (const char *File : {"src/a.cu", "src/new.cu"}) {
    EXPECT_THAT(request(File).Flags, ElementsAre("-I" + Dir.path("inc")));
    EXPECT_THAT(request(File).Archs, ElementsAre(86));
  }
  cantFail(CommandLine.addArchs("sm_90"));
  EXPECT_THAT(request("src/a.cu").Archs, ElementsAre(90));

  Options.Database = Dir.path("build/release");
  EXPECT_THAT(units({}), ElementsAre("src/a.cu"));
}

TEST_F(ProjectTest, AnArchFlagOnTheCommandLineWinsOverTheConfiguration) {
  Dir.write("a.cu", "");
  Dir.write(".smemlint.yaml", "arch: sm_75");
  EXPECT_THAT(request("a.cu").Archs, ElementsAre(75));
  CommandLine.Compiler.Archs = {90};
  EXPECT_THAT(request("a.cu").Archs, ElementsAre(90));
}

TEST_F(ProjectTest, ABrokenDatabaseOrToolkitIsNamed) {
  Dir.write("a.cu", "");
  Dir.write("compile_commands.json", "[{");
  EXPECT_THAT(errorOf(load({"."})),
              HasSubstr("compile_commands.json: not valid JSON"));
  Dir.write("compile_commands.json", R"([{"file": "a.cu"}])");
  EXPECT_THAT(errorOf(load({"."})), HasSubstr("entry 1 needs"));
  Options.Toolkit = Dir.root();
  EXPECT_THAT(errorOf(load({"."})), HasSubstr("is not a CUDA toolkit"));
}

TEST_F(ProjectTest, AFileIsRelatedToItsIncludersAndTheirCallers) {
  Dir.write("kernel.cuh", Kernel);
  Dir.write("launch.cu",
            "#include \"kernel.cuh\"\nvoid launch() { k<<<1, 1>>>(); }");
  Dir.write("main.cpp", "int main() { launch(); }");
  Dir.write("other.cu", Kernel);
  for (const char *File : {"kernel.cuh", "main.cpp"}) {
    Options.RelatedTo = Dir.path(File);
    EXPECT_THAT(units(), ElementsAre("launch.cu", "main.cpp")) << File;
  }
  Options.RelatedTo = Dir.path("README.md");
  EXPECT_THAT(units(), IsEmpty());
}

} // namespace
} // namespace smemlint
