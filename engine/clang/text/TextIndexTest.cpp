#include "engine/clang/text/TextIndex.h"
#include "gmock/gmock.h"

namespace smemlint {
namespace {

using namespace testing;

/// Each as NAME:FIRST-LAST, with a T for a template.
std::vector<std::string> definitionsIn(const std::string &Text) {
  TextIndex Index(Text);
  std::vector<std::string> All;
  for (const TextDefinition &Each : Index.definitions())
    All.push_back(
        Each.Name.Spelling.str() + ":" + std::to_string(Each.firstLine()) +
        "-" + std::to_string(Each.lastLine()) + (Each.IsTemplate ? "T" : ""));
  return All;
}

TEST(TextIndex, NamesFunctionsPastTheirDecorations) {
  EXPECT_THAT(definitionsIn(R"(namespace a { extern "C" {
    template <class T, int N = f(1)>
    __global__ void __launch_bounds__(N) one(T *p, S s = {}) {
    }
    template <> __global__ void two<P<int, 2>>(int *) { int x[] = {1}; }
    void declared(); int table[] = {1, 2};
    }})"),
              ElementsAre("one:2-4T", "two:5-5T"));
}

TEST(TextIndex, FindsMembersMacrosAndSharedVariables) {
  EXPECT_THAT(
      definitionsIn(R"(#define TWICE(x) \
      x x
    extern __shared__ float all[];
    template <class T> struct Box : Base<T> {
      Box(int n) : size(n) {}
    };
    void after() {})"),
      ElementsAre("TWICE:1-2", "all:3-3", "Box:4-6T", "Box:5-5T", "after:7-7"));
}

TEST(TextIndex, BranchesMayEachOpenOneBrace) {
  EXPECT_THAT(definitionsIn(R"(void f() {
    #if A
      if (a) {
    #else
      if (b) {
    #endif
      }
    }
    void g() {})"),
              ElementsAre("f:1-8", "g:9-9"));
}

TEST(TextIndex, AKernelEndsABodyThatWasLeftOpen) {
  EXPECT_THAT(definitionsIn("void f() { if (a) {\n}\n__global__ void k() {}"),
              ElementsAre("f:1-2", "k:3-3"));
}

TEST(TextIndex, KnowsTheBranchesOfConditionals) {
  TextIndex Index("#if defined(A) && \\\n B\n#ifdef C\n#endif\n#else\n#endif");
  ASSERT_THAT(Index.conditionals(), SizeIs(2));
  const TextConditional &Outer = Index.conditionals()[0];
  ASSERT_THAT(Outer.Branches, SizeIs(2));
  EXPECT_EQ(Outer.Branches[0].text(), "#if defined(A) && B");
  EXPECT_EQ(Outer.Branches[1].Line, 5U);
  EXPECT_EQ(Outer.EndLine, 6U);
}

} // namespace
} // namespace smemlint
