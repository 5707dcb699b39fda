#include "engine/ir/Print.h"
#include "engine/ir/Read.h"
#include "llvm/Support/MemoryBuffer.h"
#include "gmock/gmock.h"

namespace smemlint::ir {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

Unit read(llvm::StringRef Text) {
  llvm::Expected<Unit> U = parseText(Text);
  if (!U)
    llvm::report_fatal_error(U.takeError());
  return std::move(*U);
}

std::string text(const Unit &U) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  print(U, OS);
  return Text;
}

/// How an expression is printed after it is read.
std::string reprinted(const std::string &Expression) {
  std::string Text = text(read("function @f(i32 %n, ptr %p) = " + Expression));
  return llvm::StringRef(Text).split(" = ").second.rtrim().str();
}

std::string problemIn(llvm::StringRef Text) {
  return toString(parseText(Text).takeError());
}

TEST(Text, NumbersTakeTheTypeThatTheirPlaceNeeds) {
  EXPECT_EQ(reprinted("4 * ThreadX < 128"), "4:u32 * ThreadX < 128:u32");
  EXPECT_EQ(reprinted("1 << ThreadX"), "1 << ThreadX");
  EXPECT_EQ(reprinted("Copy(%p + 8, 0, 0x10)"), "Copy(%p + 8, 0:ptr, 16:u64)");
  EXPECT_EQ(reprinted("Store.f64(%p, -2)"), "Store(%p, -2:f64)");
  EXPECT_EQ(reprinted("Store(%p, 0.5)"), "Store(%p, 0.5:f32)");
}

TEST(Text, OperatorsBindAsInC) {
  EXPECT_EQ(reprinted("Sub(Sub(%n, 1), Sub(%n, Mul(%n, 2)))"),
            "%n - 1 - (%n - %n * 2)");
  EXPECT_EQ(reprinted("Mul(%a = %n % 2, %a)"), "(%a = %n % 2) * %a");
  Unit U = read("function @f(i32 %n) = %n + 1 << 2 < 9 && true");
  std::vector<Op> Kinds;
  for (const Node &N : U.Functions[0].Nodes)
    if (N.NumOperands)
      Kinds.push_back(N.Kind);
  EXPECT_THAT(Kinds, ElementsAre(Op::Add, Op::Shl, Op::Lt, Op::And));
}

TEST(Text, AttributesAreGivenByName) {
  Unit U = read(R"(function @f(ptr %p) =
    Store[Update, enclosingStruct=24/8, Volatile] "half" (%p, 1:u16))");
  const Node &Store = U.Functions[0].Nodes.back();
  EXPECT_EQ(Store.accessFlags(), Volatile | Update);
  EXPECT_THAT(Store.enclosingStruct(), FieldsAre(24, 8));
  EXPECT_EQ(U.Strings[Store.Text], "half");
}

TEST(Text, DeclarationsHaveDefaults) {
  Unit U = read(R"(
    shared double @tile[4][8] // a comment
    dynamic "float4" @rest[] elementBytes=16
    kernel @"k<2>"(ptr %out mayWrite) isExported=false maxThreads=64 {})");
  EXPECT_EQ(U.Globals[0].SizeBytes, 256U);
  EXPECT_EQ(U.Globals[0].AlignBytes, 8U);
  EXPECT_EQ(U.Globals[1].Where, Space::DynamicShared);
  EXPECT_EQ(U.Globals[1].SizeBytes, 0U);
  EXPECT_EQ(U.Globals[1].AlignBytes, 16U);
  const Function &Kernel = U.Functions[0];
  EXPECT_EQ(U.Strings[Kernel.Symbol], "k<2>");
  EXPECT_EQ(U.Strings[Kernel.BaseName], "k");
  EXPECT_TRUE(Kernel.IsKernel && Kernel.Params[0].MayWrite);
  EXPECT_FALSE(Kernel.IsExported);
  EXPECT_EQ(Kernel.MaxThreads, 64U);
}

TEST(Text, ANodeIsWhereItIsWrittenUnlessItSaysOtherwise) {
  Unit U = read("function @f(ptr %p) {\n"
                "  Load(%p)\n"
                "  Exit at(\"/a.h\" 7:1-7:5 inLibrary at(9:2-9:3))\n"
                "}");
  const Function &F = U.Functions[0];
  const Location &Load = U.Locations[F.Nodes[1].Loc];
  EXPECT_EQ(U.Strings[Load.File], U.Path);
  EXPECT_THAT(Load, FieldsAre(Load.File, 2, 3, 2, 11, 0, false));
  const Location &Exit = U.Locations[F.Nodes[2].Loc];
  EXPECT_EQ(U.Strings[Exit.File], "/a.h");
  EXPECT_TRUE(Exit.InLibrary);
  EXPECT_EQ(U.Locations[Exit.InMacro].Line, 9U);
}

TEST(Text, ErrorsHaveALineAndAColumn) {
  const std::pair<const char *, const char *> Cases[] = {
      {"global @g", "1:1: expected a declaration, not 'global'"},
      {"function @f() {\n  Barier()",
       "2:3: expected an expression, not 'Barier'"},
      {"function @f() {", "1:16: expected '}', not the end"},
      {"function @f() = %x", "1:17: '%x' is not set yet, so it needs a type"},
      {"function @f() = @g", "1:17: '@g' is not declared"},
      {"function @f() = &x", "1:17: '&x' is not declared"},
      {"host int @f\nfunction @f()", "2:10: '@f' is declared twice"},
      {"function @f() = Exit[Up]",
       "1:22: expected an attribute of Exit, not 'Up'"},
      {"function @f() isFast", "1:15: unexpected field 'isFast'"},
      {"function @f() maxThreads", "1:15: 'maxThreads' takes an integer"},
      {"function @f() = WarpSync(0.5)", "1:26: '0.5' is no u32"},
      {"function @f() = Input \"n", "1:23: the string does not end"}};
  for (auto [Text, Message] : Cases)
    EXPECT_EQ(problemIn(Text), Message);
  EXPECT_THAT(problemIn("function @f() = " + std::string(100000, '(')),
              testing::EndsWith("nested too deeply"));
}

/// The example in the manual.
std::string example() {
  auto Page = llvm::MemoryBuffer::getFile(SMEMLINT_SOURCE_DIR "/docs/ir.md");
  return (*Page)
      ->getBuffer()
      .split("```text\n")
      .second.split("```")
      .first.str();
}

TEST(Text, TheManualsExampleIsPrintedAndReadBack) {
  Unit U = read(example());
  EXPECT_EQ(U.Functions.size(), 2U);
  EXPECT_EQ(text(read(text(U))), text(U));
}

TEST(Text, ATextThatIsCutShortIsRejected) {
  std::string Text = example();
  size_t Body = Text.rfind("{\n"), End = Text.rfind('}');
  for (size_t Size = 0; Size <= End; ++Size) {
    std::string Problem = problemIn(llvm::StringRef(Text).take_front(Size));
    if (Size > Body)
      EXPECT_NE(Problem, "") << Size;
  }
}

} // namespace
} // namespace smemlint::ir
