#include "engine/ir/Verify.h"
#include "engine/ir/Read.h"
#include "gmock/gmock.h"

namespace smemlint::ir {
namespace {

using testing::EndsWith;

/// What is wrong with a function that has this body.
std::string problemIn(const std::string &Body) {
  return toString(parseText("function @g(i32 %a)\n"
                            "function @f(i32 %n, ptr %p) {\n" +
                            Body + "\n}")
                      .takeError());
}

/// What is wrong with a valid unit after \p Damage. Its nodes are Local, Get,
/// Store, Global, Load, Shuffle's four operands, Shuffle and Seq.
std::string problemAfter(llvm::function_ref<void(Unit &, Function &)> Damage) {
  Unit U = llvm::cantFail(parseText(R"(
    host long @g = {0 = @f}
    function @f(i32 %n) -> i32 %r local &x[4] {
      Store(&x, %n)
      Load(@g)
      Shuffle[Up](1, 2, 3, 4)
    })"));
  Damage(U, U.Functions[0]);
  return toString(verify(U));
}

TEST(Verify, NamesTheFunctionAndTheNode) {
  EXPECT_EQ(problemIn("  Load(%n)"),
            "function 'f': node 1 (Load at 3:3): operand 0 is i32, not ptr");
}

TEST(Verify, OperandCounts) {
  EXPECT_THAT(problemIn("Store(%p)"), EndsWith("cannot have 1 operand"));
  EXPECT_THAT(problemIn("Not(true, true)"), EndsWith("cannot have 2 operands"));
  EXPECT_THAT(problemIn("Call(@g)"), EndsWith("operands is 1, not 2"));
  EXPECT_THAT(problemIn("If.i32(true, 1)"), EndsWith("operands is 2, not 3"));
  EXPECT_THAT(problemIn("Math[Pow](1.0)"), EndsWith("operands is 1, not 2"));
  EXPECT_THAT(problemIn("Launch[hasArgumentArray](@g, 1, 1, 1, 1, 1, 1, 0)"),
              EndsWith("operands is 8, not 9"));
  EXPECT_EQ(problemIn("Call(@g, 1); Call(%p, 1, 2, 3)"), "");
}

TEST(Verify, Types) {
  EXPECT_THAT(problemIn("%n + ThreadX"), EndsWith("1 is u32, not i32"));
  EXPECT_THAT(problemIn("%n < ThreadX"), EndsWith("1 is u32, not i32"));
  EXPECT_THAT(problemIn("%p + %p"), EndsWith("1 is ptr, not an integer"));
  EXPECT_THAT(problemIn("If(%n, {})"), EndsWith("0 is i32, not bool"));
  EXPECT_THAT(problemIn("Cast.i32({})"), EndsWith("0 is void, not a value"));
  EXPECT_THAT(problemIn("{ %p }:i32"), EndsWith("0 is ptr, not i32"));
  EXPECT_THAT(problemIn("Eq.i32(1, 2)"), EndsWith("type is i32, not bool"));
  EXPECT_THAT(problemIn("256:u8"), EndsWith("256 does not fit u8"));
  EXPECT_EQ(problemIn("%p + ThreadX; %n << ThreadX; { %p; %n }:i32"), "");
}

TEST(Verify, JumpsGoForwardAndOutward) {
  auto IsStray = EndsWith("its label is not later in an enclosing Seq");
  EXPECT_THAT(problemIn("^a: Jump[^a]"), IsStray);
  EXPECT_THAT(problemIn("Jump[^a]; { ^a: }"), IsStray);
  EXPECT_THAT(problemIn("Jump[^nowhere]"), IsStray);
  EXPECT_THAT(problemIn("If(true, Jump[^a], ^a:)"),
              EndsWith("it is not an operand of a Seq"));
  EXPECT_EQ(problemIn("Loop(true, { Jump[^out] }, {}); ^out:"), "");
}

TEST(Verify, TheNodesAreATree) {
  EXPECT_EQ(problemAfter([](Unit &, Function &) {}), "");
  EXPECT_THAT(problemAfter([](Unit &, Function &F) { F.Operands[0] = 2; }),
              EndsWith("it comes before its operand, node 2"));
  EXPECT_THAT(problemAfter([](Unit &, Function &F) { F.Operands[2] = 0; }),
              EndsWith("node 0 is already an operand"));
  EXPECT_THAT(problemAfter([](Unit &, Function &F) { F.Operands.pop_back(); }),
              EndsWith("its operands are outside the function's list"));
  EXPECT_THAT(problemAfter([](Unit &, Function &F) { F.Nodes.emplace_back(); }),
              EndsWith("the body does not contain it"));
  EXPECT_THAT(problemAfter([](Unit &, Function &F) { F.Body = 2; }),
              EndsWith("the body is an operand"));
}

TEST(Verify, Indices) {
  using Damage = void (*)(Unit &, Function &);
  const std::pair<Damage, const char *> Cases[] = {
      {[](Unit &, Function &F) { F.Locals.clear(); }, "no local 0"},
      {[](Unit &U, Function &) { U.Globals.clear(); }, "no global 0"},
      {[](Unit &, Function &F) { F.ResultRegister = 2; }, "no register 2"},
      {[](Unit &, Function &F) { F.Nodes[1].set(attr::registerIndex(7)); },
       "no register 7"},
      {[](Unit &, Function &F) { F.Nodes[2].Text = 99; }, "no string 99"},
      {[](Unit &, Function &F) { F.Nodes[2].Loc = 99; }, "no location 99"},
      {[](Unit &U, Function &) { U.Globals[0].Initial[0].Value = 1; },
       "no function 1"}};
  for (auto [Harm, Message] : Cases)
    EXPECT_THAT(problemAfter(Harm), EndsWith(Message));
}

TEST(Verify, Attributes) {
  EXPECT_THAT(problemAfter([](Unit &, Function &F) {
                F.Nodes[9].set({Attribute::ShuffleKind, 4});
              }),
              EndsWith("shuffleKind cannot be 4"));
  EXPECT_THAT(problemAfter([](Unit &, Function &F) {
                F.Nodes[2].set({Attribute::AccessFlags, 17});
              }),
              EndsWith("accessFlags cannot be 17"));
  EXPECT_THAT(problemIn("Copy[alignBytes=0](%p, %p, 4)"),
              EndsWith("alignBytes cannot be 0"));
}

} // namespace
} // namespace smemlint::ir
