#include "engine/clang/parse/PaddedText.h"
#include "gmock/gmock.h"

using namespace testing;

namespace smemlint {
namespace {

TEST(PaddedText, TheHeadEndsWithTheLastIncludeBeforeAnyBrace) {
  EXPECT_EQ(
      headOf("// {\n#include <a>\n#if A\n#include <b>\n#endif\n#define N 1\n"
             "void f() {}\n#include <c>\n"),
      "// {\n#include <a>\n#if A\n#include <b>\n#endif");
  EXPECT_EQ(headOf("#define A {\n#define B\n"), "#define A {");
  EXPECT_EQ(headOf("void f() {}\n#include <a>\n"), "");
}

TEST(PaddedText, ANewBodyKeepsTheBufferAndItsOwnLines) {
  PaddedText Text("#include <a>\nint x;\n");
  llvm::StringRef Buffer = Text.buffer();
  EXPECT_TRUE(Buffer.contains(PausePragma));
  ASSERT_TRUE(Text.replaceBody("#include <a>\nint longer;\n"));
  EXPECT_EQ(Text.buffer().begin(), Buffer.begin());
  EXPECT_EQ(Text.buffer().end(), Buffer.end());
  EXPECT_THAT(Buffer.str(), EndsWith(" \nint longer;\n"));
  EXPECT_EQ(Buffer.count('\n'), 2U);
}

TEST(PaddedText, RefusesAnotherHeadOrABodyThatDoesNotFit) {
  PaddedText Text("#include <a>\n");
  EXPECT_FALSE(Text.replaceBody("#include <b>\n"));
  EXPECT_FALSE(Text.replaceBody("#include <a>\n#include <b>\n"));
  EXPECT_FALSE(Text.replaceBody("#include <a>\n" + std::string(1 << 20, ';')));
}

} // namespace
} // namespace smemlint
