#include "engine/clang/lower/Builder.h"
#include "engine/ir/Fold.h"
#include "engine/ir/Signature.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/bit.h"

using namespace llvm;

namespace smemlint::lowering {

static bool isInteger(Type Ty) { return Ty >= Type::I8 && Ty <= Type::U64; }

/// Whether the operation does nothing but compute a value from its operands.
static bool onlyComputes(Op Kind) {
  return Kind == Op::Property ||
         (Kind != Op::Label && ir::infoOf(Kind).Effects == ir::Effect::Pure);
}

NodeId Builder::node(Op Kind, Type Ty, ArrayRef<NodeId> Args, Fields With) {
  // A count may be signed, and code that did not compile may have any type.
  SmallVector<NodeId, 8> Converted(Args);
  auto Types = map_to_vector(Args, [&](NodeId Arg) { return type(Arg); });
  for (auto [I, Arg] : enumerate(Converted))
    if (ir::TypeRange Allowed = ir::operandTypes(Kind, Ty, Types, I);
        !Allowed.contains(Types[I]))
      Arg = cast(Allowed.Usual, Arg);

  ir::Node &N = Nodes.emplace_back(Kind, Ty);
  for (ir::AttributeValue Value : With.Attrs)
    N.set(Value);
  N.Loc = With.Loc;
  N.Text = With.Text;
  N.FirstOperand = Operands.size();
  N.NumOperands = Converted.size();
  append_range(Operands, Converted);
  return Nodes.size() - 1;
}

std::optional<int64_t> Builder::integer(NodeId N) const {
  if (Nodes[N].Kind != Op::Const || ir::isFloat(type(N)))
    return std::nullopt;
  return Nodes[N].bits();
}

NodeId Builder::newLocal(StringId Name, uint64_t SizeBytes) {
  uint32_t Index = Locals.size();
  Locals.push_back({Name, SizeBytes});
  return node(Op::Local, Type::Ptr, {}, {.Attrs = {attr::localIndex(Index)}});
}

NodeId Builder::constant(Type Ty, int64_t Value) {
  if (Ty == Type::Void)
    return Nothing;
  if (ir::isFloat(Ty))
    return real(Ty, static_cast<double>(Value));
  int64_t Bits = Ty == Type::Bool ? Value != 0 : ir::normalize(Ty, Value);
  return node(Op::Const, Ty, {}, {.Attrs = {attr::bits(Bits)}});
}

NodeId Builder::real(Type Ty, double Value) {
  return node(Op::Const, Ty, {},
              {.Attrs = {attr::bits(ir::fromDouble(Ty, Value))}});
}

NodeId Builder::get(Type Ty, uint32_t Register) {
  return node(Op::Get, Ty, {}, {.Attrs = {attr::registerIndex(Register)}});
}

NodeId Builder::set(uint32_t Register, NodeId Value, StringId Name) {
  return node(Op::Set, type(Value), {Value},
              {.Attrs = {attr::registerIndex(Register)}, .Text = Name});
}

NodeId Builder::global(uint32_t Index) {
  return node(Op::Global, Type::Ptr, {}, {.Attrs = {attr::globalIndex(Index)}});
}

NodeId Builder::function(uint32_t Index) {
  return node(Op::Function, Type::Ptr, {},
              {.Attrs = {attr::functionIndex(Index)}});
}

NodeId Builder::special(ir::SpecialRegister Which) {
  return node(Op::Special, Type::U32, {},
              {.Attrs = {attr::specialRegister(Which)}});
}

NodeId Builder::cast(Type Ty, NodeId Value) {
  const ir::Node N = Nodes[Value];
  if (Ty == Type::Void)
    return effects(Value);
  if (N.Ty == Ty)
    return Value;
  // A throw or a broken call may stand where a value is due.
  if (N.Ty == Type::Void)
    return sequence({Value}, get(Ty, newRegister()));
  if (auto Known = integer(Value);
      Known && (*Known >= 0 || !ir::isFloat(Ty) || ir::isSigned(N.Ty)))
    return constant(Ty, *Known);
  if (N.Kind == Op::Const && N.Ty == Type::F64 && Ty == Type::F32)
    return real(Ty, bit_cast<double>(N.bits()));

  bool Truncates = isInteger(Ty) && isInteger(N.Ty) &&
                   ir::sizeInBytes(Ty) <= ir::sizeInBytes(N.Ty);
  if (N.Kind == Op::Cast) {
    NodeId Inner = operands(Value)[0];
    if ((Truncates && isInteger(type(Inner))) || type(Inner) == Type::Bool)
      return cast(Ty, Inner);
  }
  // `i = i + blockDim.x` keeps the shape of an induction variable.
  if (Truncates && (N.Kind == Op::Add || N.Kind == Op::Sub)) {
    NodeId Left = operands(Value)[0], Right = operands(Value)[1];
    if (Nodes[Left].Kind == Op::Cast && type(operands(Left)[0]) == Ty)
      return binary(N.Kind, Ty, Left, Right);
  }
  return node(Op::Cast, Ty, {Value});
}

NodeId Builder::reinterpret(Type Ty, NodeId Value) {
  Type From = type(Value);
  if (ir::isFloat(From) == ir::isFloat(Ty) || From == Type::Void)
    return cast(Ty, Value);
  auto BitsOf = [](Type T) { return T == Type::F32 ? Type::U32 : Type::U64; };
  if (ir::isFloat(Ty))
    return math(ir::MathFn::Reinterpret, Ty, {cast(BitsOf(Ty), Value)});
  return cast(Ty, math(ir::MathFn::Reinterpret, BitsOf(From), {Value}));
}

std::optional<NodeId> Builder::simplify(Op Kind, Type Ty, NodeId Left,
                                        NodeId Right) {
  std::optional<int64_t> L = integer(Left), R = integer(Right);
  if (L && R)
    if (std::optional<int64_t> Folded = ir::foldBinary(Kind, Ty, *L, *R))
      return constant(ir::isComparison(Kind) ? Type::Bool : Ty, *Folded);
  if (R == 0 &&
      is_contained({Op::Add, Op::Sub, Op::Shl, Op::Shr, Op::BitOr, Op::BitXor},
                   Kind))
    return Left;
  if (R == 1 && (Kind == Op::Mul || Kind == Op::Div))
    return Left;
  if (Ty != Type::Ptr &&
      ((L == 0 && Kind == Op::Add) || (L == 1 && Kind == Op::Mul)))
    return Right;
  if (R && Ty == Type::Ptr && Kind == Op::Add && Nodes[Left].Kind == Op::Add)
    if (std::optional<int64_t> First = integer(operands(Left)[1]))
      return offset(operands(Left)[0], static_cast<uint64_t>(*First) + *R);
  return std::nullopt;
}

NodeId Builder::binary(Op Kind, Type Ty, NodeId Left, NodeId Right) {
  bool TakesAnyInteger =
      Kind == Op::Shl || Kind == Op::Shr ||
      (Ty == Type::Ptr && (Kind == Op::Add || Kind == Op::Sub));
  Left = cast(Ty, Left);
  if (!TakesAnyInteger)
    Right = cast(Ty, Right);
  else if (!isInteger(type(Right)))
    Right = cast(Type::I64, Right);
  if (std::optional<NodeId> Simpler = simplify(Kind, Ty, Left, Right))
    return *Simpler;
  return node(Kind, ir::isComparison(Kind) ? Type::Bool : Ty, {Left, Right});
}

NodeId Builder::math(ir::MathFn Fn, Type Ty, ArrayRef<NodeId> Args) {
  return node(Op::Math, Ty, Args, {.Attrs = {attr::mathFunction(Fn)}});
}

NodeId Builder::offset(NodeId Address, int64_t Bytes) {
  return binary(Op::Add, Type::Ptr, Address, constant(Type::I64, Bytes));
}

NodeId Builder::scale(NodeId Count, uint64_t ElementBytes) {
  if (ElementBytes == 1)
    return Count;
  return binary(Op::Mul, Type::I64, Count, constant(Type::I64, ElementBytes));
}

NodeId Builder::negate(NodeId Condition) {
  Condition = cast(Type::Bool, Condition);
  if (std::optional<int64_t> Known = integer(Condition))
    return constant(Type::Bool, !*Known);
  if (Nodes[Condition].Kind == Op::Not)
    return operands(Condition)[0];
  return node(Op::Not, Type::Bool, {Condition});
}

NodeId Builder::logical(Op Kind, NodeId Left, NodeId Right, LocId Loc) {
  Left = cast(Type::Bool, Left);
  Right = cast(Type::Bool, Right);
  int64_t Neutral = Kind == Op::And;
  if (std::optional<int64_t> Known = integer(Left))
    return *Known == Neutral ? Right : Left;
  if (std::optional<int64_t> Known = integer(Right))
    return *Known == Neutral ? Left : sequence({Left}, Right);
  return node(Kind, Type::Bool, {Left, Right}, {.Loc = Loc});
}

NodeId Builder::branch(Type Ty, NodeId Condition, NodeId Then, NodeId Else,
                       LocId Loc) {
  Condition = cast(Type::Bool, Condition);
  Then = cast(Ty, Then);
  Else = cast(Ty, Else);
  if (std::optional<int64_t> Known = integer(Condition))
    return *Known ? Then : Else;
  // Findings name the test at which threads part, and arithmetic has no place.
  for (SmallVector<NodeId> Tests = {Condition}; !Tests.empty();) {
    ir::Node &Test = Nodes[Tests.pop_back_val()];
    if (Test.Kind == Op::Not || Test.Kind == Op::And || Test.Kind == Op::Or)
      append_range(
          Tests, ArrayRef(Operands).slice(Test.FirstOperand, Test.NumOperands));
    else if (!Test.Loc)
      Test.Loc = Loc;
  }
  if (Else != Nothing)
    return node(Op::If, Ty, {Condition, Then, Else}, {.Loc = Loc});
  if (Then == Nothing)
    return effects(Condition);
  return node(Op::If, Ty, {Condition, Then}, {.Loc = Loc});
}

NodeId Builder::jump(uint32_t Label, LocId Loc) {
  return node(Op::Jump, Type::Void, {},
              {.Attrs = {attr::label(Label)}, .Loc = Loc});
}

NodeId Builder::label(uint32_t Label) {
  return node(Op::Label, Type::Void, {}, {.Attrs = {attr::label(Label)}});
}

void Builder::appendEffects(NodeId N, SmallVectorImpl<NodeId> &Out) const {
  if (!onlyComputes(Nodes[N].Kind)) {
    Out.push_back(N);
    return;
  }
  for (NodeId Operand : operands(N))
    appendEffects(Operand, Out);
}

NodeId Builder::sequence(ArrayRef<NodeId> Steps, NodeId Value) {
  SmallVector<NodeId, 16> Flat;
  for (NodeId Step : Steps)
    appendEffects(Step, Flat);
  if (Flat.empty())
    return Value;
  if (Nodes[Value].Kind == Op::Seq)
    append_range(Flat, operands(Value));
  else
    Flat.push_back(Value);
  if (Flat.size() == 1 && Nodes[Flat[0]].Kind != Op::Label)
    return Flat[0];
  return node(Op::Seq, type(Value), Flat);
}

NodeId Builder::effects(NodeId N) { return sequence({N}); }

NodeId Builder::located(NodeId N, LocId Loc) {
  ir::Node Copy = Nodes[N];
  Copy.Loc = Loc;
  Nodes.push_back(Copy);
  return Nodes.size() - 1;
}

bool Builder::isCheap(NodeId N) const {
  if (Nodes[N].Kind == Op::Add && type(N) == Type::Ptr)
    return integer(operands(N)[1]) && isCheap(operands(N)[0]);
  return is_contained({Op::Const, Op::Get, Op::Local, Op::Global, Op::Function},
                      Nodes[N].Kind);
}

/// Copies a body in evaluation order, without dead code or unused labels.
class Builder::TreeCopier {
public:
  TreeCopier(const Builder &B, StringId StrayJump, ir::Function &F)
      : B(B), StrayJump(StrayJump), F(F), Ahead(B.NumLabels),
        Used(B.NumLabels) {}

  NodeId copy(NodeId Id) {
    ir::Node N = B.Nodes[Id];
    SmallVector<NodeId, 8> Args;
    if (N.Kind == Op::Seq) {
      copySteps(Id, Args);
      if (Args.size() == 1 && !N.Loc && F.Nodes[Args[0]].Kind != Op::Label)
        return Args[0];
    } else if (N.Kind == Op::Jump && Ahead[N.label()]) {
      Used.set(N.label());
    } else if (N.Kind == Op::Jump) {
      N = ir::Node(Op::Unmodelled, Type::Void);
      N.set(attr::unknownEffects(AllEffects));
      N.Loc = B[Id].Loc;
      N.Text = StrayJump;
    } else {
      for (NodeId Operand : B.operands(Id))
        Args.push_back(copy(Operand));
    }
    N.FirstOperand = F.Operands.size();
    N.NumOperands = Args.size();
    append_range(F.Operands, Args);
    F.Nodes.push_back(N);
    return F.Nodes.size() - 1;
  }

private:
  bool jumpsToNext(ArrayRef<NodeId> Rest) const {
    if (B[Rest[0]].Kind != Op::Jump)
      return false;
    for (NodeId Next : Rest.drop_front()) {
      if (B[Next].Kind != Op::Label)
        return false;
      if (B[Next].label() == B[Rest[0]].label())
        return true;
    }
    return false;
  }

  void copySteps(NodeId Seq, SmallVectorImpl<NodeId> &Out) {
    ArrayRef<NodeId> Rest = B.operands(Seq);
    for (NodeId Step : Rest)
      if (B[Step].Kind == Op::Label)
        Ahead.set(B[Step].label());
    for (bool Live = true; !Rest.empty(); Rest = Rest.drop_front()) {
      const ir::Node &Step = B[Rest[0]];
      if (Step.Kind == Op::Label) {
        Ahead.reset(Step.label());
        if (!Used[Step.label()])
          continue;
        Live = true;
      }
      bool IsValue = Rest.size() == 1 && B.type(Seq) != Type::Void;
      if ((!Live && !IsValue) || jumpsToNext(Rest))
        continue;
      Out.push_back(copy(Rest[0]));
      Live = !is_contained({Op::Jump, Op::Exit}, F.Nodes[Out.back()].Kind);
    }
  }

  const Builder &B;
  StringId StrayJump;
  ir::Function &F;
  /// The labels that a jump from the current place can reach, and did reach.
  BitVector Ahead, Used;
};

void Builder::finish(NodeId Body, StringId StrayJump, ir::Function &F) const {
  F.Body = TreeCopier(*this, StrayJump, F).copy(Body);
  F.Locals = Locals;
  F.NumRegisters = NumRegisters;
  F.NumLabels = NumLabels;
  F.HasBody = true;
}

ir::AttributeValue asyncCopyAlignment(std::optional<int64_t> Bytes) {
  return attr::alignBytes(Bytes > 0 && Bytes <= UINT16_MAX ? *Bytes : 1);
}

NodeId Steps::save(NodeId Value) {
  if (B[Value].Kind == Op::Const)
    return Value;
  if (B.type(Value) == Type::Void) {
    add(Value);
    return Nothing;
  }
  uint32_t Register = B.newRegister();
  add(B.set(Register, Value));
  return B.get(B.type(Value), Register);
}

} // namespace smemlint::lowering
