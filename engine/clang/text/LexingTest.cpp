#include "engine/clang/text/Lexing.h"
#include "gmock/gmock.h"

using namespace testing;

namespace smemlint {
namespace {

TEST(Lexing, ALiteralIsOneTokenAndACommentIsNone) {
  std::vector<RawToken> Tokens;
  forEachToken("a /* b */ 1'000 \\\n u8R\"(\n\")\" // c\n}",
               [&](const RawToken &Each) { Tokens.push_back(Each); });
  EXPECT_THAT(Tokens, ElementsAre(FieldsAre("a", true, true),
                                  FieldsAre("1'000", false, false),
                                  FieldsAre("u8R\"(\n\")\"", false, false),
                                  FieldsAre("}", false, true)));
}

TEST(Lexing, DirectivesComeFromEveryBranchButNoComment) {
  EXPECT_THAT(directivesOf("\xEF\xBB\xBF#if A > 1 // why\n"
                           "/*\n#include <no.h>\n*/\n"
                           "  # /* what */ include <a//b.h>\n"
                           "#else\n#define \\\n F(x) x\n#endif"),
              ElementsAre(FieldsAre("if", "A", "A > 1"),
                          FieldsAre("include", "<a//b.h>", _),
                          FieldsAre("else", "", ""),
                          FieldsAre("define", "F", "F(x) x"),
                          FieldsAre("endif", "", "")));
}

TEST(Lexing, ALineThatIsHalfTypedHidesNoOtherInclude) {
  for (std::string Line :
       {"#include", "#include <", "#include \"a", "#include NAME", "#define",
        "#", "#if", "module.def(\"f\", &f);", "module = load();",
        "import(a); import(b);"}) {
    std::string Text = "#include <a.h>\n" + Line + "\n#include \"b.h\"\n";
    std::vector<llvm::StringRef> Names;
    for (const Directive &Each : directivesOf(Text))
      if (!Each.headerName().empty())
        Names.push_back(Each.headerName());
    EXPECT_THAT(Names, ElementsAre("a.h", "b.h")) << Line;
  }
}

} // namespace
} // namespace smemlint
