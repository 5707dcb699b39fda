// Reads the nodes of a function.

#include "engine/ir/Fold.h"
#include "engine/ir/Reader.h"
#include "engine/ir/Signature.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace smemlint::ir::syntax {

/// Deeper than anything that lowering makes, and well within the stack.
constexpr unsigned MaxDepth = 2000;

uint32_t ExpressionReader::registerNamed(const Token &Name) {
  auto [It, IsNew] = Registers.try_emplace(Name.Text, F.NumRegisters);
  if (IsNew)
    RegisterTypes.resize(++F.NumRegisters, Type::Void);
  return It->second;
}

void ExpressionReader::addParameter(const Token &Name, Type Ty) {
  if (Registers.contains(Name.Text))
    In.fail(Name, "'" + Name.Text + "' is declared twice");
  uint32_t Index = registerNamed(Name);
  RegisterTypes[Index] = Ty;
}

void ExpressionReader::addLocal(const Token &Name, uint64_t SizeBytes) {
  if (!Locals.try_emplace(Name.Text, F.Locals.size()).second)
    In.fail(Name, "'" + Name.Text + "' is declared twice");
  F.Locals.push_back({Context.intern(Name.Value), SizeBytes});
}

NodeId ExpressionReader::read() {
  NodeId Root = expression();
  settleLiteral(Root, F.Nodes[Root].Ty);
  return Root;
}

NodeId ExpressionReader::expression(unsigned Precedence) {
  if (++Depth > MaxDepth)
    In.fail(In.peek(), "the expression is nested too deeply");
  Token First = In.peek();
  NodeId Left = primary();
  while (In.continuesLine()) {
    const Infix *Form = find_if(
        Infixes, [&](const Infix &Row) { return Row.Token == In.peek().Text; });
    if (Form == std::end(Infixes) || Form->Precedence < Precedence)
      break;
    In.take();
    Draft D = draft(Form->Kind, First);
    D.Operands = {Left, expression(Form->Precedence + 1)};
    Left = add(D);
  }
  --Depth;
  return Left;
}

NodeId ExpressionReader::primary() {
  if (In.accept("(")) {
    NodeId Inner = expression();
    In.expect(")");
    return Inner;
  }
  if (In.at(TokenKind::Number) || In.peek().Text == "-")
    return number();
  Draft D = draft(Op::Seq, In.peek());
  if (In.accept("{")) {
    block(D);
  } else if (In.at(TokenKind::Name)) {
    name(D);
  } else if (In.accept("true") || In.accept("false")) {
    D.N = Node(Op::Const, Type::Bool);
    D.N.set(attr::bits(D.First.Text == "true"));
    D.Ty = Type::Bool;
  } else if (std::optional<Op> Kind = opNamed(In.peek().Text)) {
    D = draft(*Kind, In.take());
    operation(D);
  } else if (D = draft(Op::Special, In.peek());
             !attribute(D, Attribute::SpecialRegister)) {
    In.failExpecting("an expression");
  }
  return add(D);
}

NodeId ExpressionReader::number() {
  Draft D = draft(Op::Const, In.peek());
  bool IsNegative = In.accept("-");
  Token Digits = In.expect(TokenKind::Number, "a number");
  bool IsReal = !Digits.Text.starts_with("0x") &&
                Digits.Text.find_first_of(".e") != StringRef::npos;
  std::optional<Type> Written = typeSuffix();
  D.Ty = Written.value_or(IsReal ? Type::F32 : Type::I32);
  NodeId Id = add(D);
  Untyped[Id] = {Digits, IsNegative};
  if (Written)
    settleLiteral(Id, *Written);
  return Id;
}

void ExpressionReader::block(Draft &D) {
  while (!In.closes("}"))
    if (!In.accept(";"))
      D.Operands.push_back(expression());
  D.Ty = typeSuffix();
}

void ExpressionReader::name(Draft &D) {
  D = draft(In.atName('%')   ? Op::Get
            : In.atName('^') ? Op::Label
            : In.atName('&') ? Op::Local
                             : Op::Global,
            In.peek());
  attribute(D, infoOf(D.N.Kind).Wide);
  if (D.N.Kind == Op::Label) {
    In.expect(":");
  } else if (D.N.Kind == Op::Get && In.accept("=")) {
    D.N.Kind = Op::Set;
    D.Operands = {expression()};
  } else {
    D.Ty = typeSuffix();
  }
}

void ExpressionReader::operation(Draft &D) {
  const OpInfo &Info = infoOf(D.N.Kind);
  if (In.accept("."))
    D.Ty = Context.readType();
  if (In.accept("[")) {
    do
      if (!attribute(D, Info.Wide) && !attribute(D, Info.Narrow))
        In.failExpecting("an attribute of " + D.First.Text);
    while (In.accept(","));
    In.expect("]");
  } else if (infoOf(Info.Wide).Form >= AttributeForm::Register) {
    In.failExpecting("'['");
  }
  if (In.at(TokenKind::String))
    D.Text = In.take().Value;
  if (!Info.MostOperands)
    return;
  In.expect("(");
  while (!In.closes(")")) {
    if (!D.Operands.empty())
      In.expect(",");
    D.Operands.push_back(expression());
  }
}

int64_t ExpressionReader::attributeNumber(Attribute Which) {
  In.expect("=");
  if (Which == Attribute::AlignBytes)
    return In.expectInteger(UINT16_MAX);
  if (infoOf(Which).Form == AttributeForm::Number)
    return In.accept("-") ? -In.expectInteger() : In.expectInteger();
  uint32_t SizeBytes = In.expectInteger(UINT32_MAX);
  In.expect("/");
  uint32_t AlignBytes = In.expectInteger(UINT32_MAX);
  return encode(EnclosingStruct{SizeBytes, AlignBytes});
}

bool ExpressionReader::attribute(Draft &D, Attribute Which) {
  if (Which == Attribute::None)
    return false;
  const AttributeInfo &Info = infoOf(Which);
  std::optional<int64_t> Value;
  switch (Info.Form) {
  case AttributeForm::Bool:
    if (In.accept(Info.Name))
      Value = true;
    break;
  case AttributeForm::Number:
  case AttributeForm::Struct:
    if (In.accept(Info.Name))
      Value = attributeNumber(Which);
    break;
  case AttributeForm::Enumerator:
  case AttributeForm::Flags:
    Value = Info.valueNamed(In.peek().Text);
    if (Value)
      In.take();
    if (Value && Info.Form == AttributeForm::Flags)
      *Value |= D.N.get(Which);
    break;
  case AttributeForm::Register:
    if (In.atName('%'))
      Value = registerNamed(D.Register.emplace(In.take()));
    break;
  case AttributeForm::Label:
    if (In.atName('^')) {
      Value = Labels.try_emplace(In.take().Text, Labels.size()).first->second;
      F.NumLabels = Labels.size();
    }
    break;
  case AttributeForm::Local:
    if (In.atName('&')) {
      Token Name = In.take();
      if (!Locals.contains(Name.Text))
        In.fail(Name, "'" + Name.Text + "' is not declared");
      Value = Locals.lookup(Name.Text);
    }
    break;
  case AttributeForm::Global:
  case AttributeForm::Function:
    if (In.atName('@')) {
      D.Symbol = In.take();
      Value = 0;
    }
    break;
  }
  if (Value)
    D.N.set({Which, *Value});
  return Value.has_value();
}

std::optional<Type> ExpressionReader::typeSuffix() {
  if (!In.accept(":"))
    return std::nullopt;
  return Context.readType();
}

ExpressionReader::Draft ExpressionReader::draft(Op Kind,
                                                const Token &First) const {
  Draft D{First, Node(Kind, Type::Void)};
  for (Attribute Which : {infoOf(Kind).Wide, infoOf(Kind).Narrow})
    D.N.set({Which, defaultValue(Which)});
  return D;
}

NodeId ExpressionReader::add(Draft &D) {
  Node &N = D.N;
  if (N.Kind == Op::Get && D.Register && !D.Ty) {
    D.Ty = RegisterTypes[N.registerIndex()];
    if (D.Ty == Type::Void)
      In.fail(*D.Register,
              "'" + D.Register->Text + "' is not set yet, so it needs a type");
  }
  N.Ty = settleTypes(D);
  if (N.Kind == Op::Set && D.Register) {
    RegisterTypes[N.registerIndex()] = N.Ty;
    D.Text = D.Text.value_or(D.Register->Value);
  }
  N.Text = Context.intern(D.Text ? *D.Text : defaultText(N.Kind, N.Ty));
  std::optional<LocId> Written = Context.readLocation();
  N.Loc = Written ? *Written : Context.locate(D.First);
  N.FirstOperand = F.Operands.size();
  N.NumOperands = D.Operands.size();
  append_range(F.Operands, D.Operands);
  NodeId Id = F.Nodes.size();
  F.Nodes.push_back(N);
  if (D.Symbol)
    SymbolUses.push_back({Id, *D.Symbol});
  return Id;
}

/// Gives the node's type, and gives its bare numbers the types that it needs.
Type ExpressionReader::settleTypes(const Draft &D) {
  Op Kind = D.N.Kind;
  SmallVector<Type, 4> Types;
  for (NodeId Operand : D.Operands)
    Types.push_back(F.Nodes[Operand].Ty);
  // In `4 * ThreadX` the number follows the other operand.
  if (isBinary(Kind) && Kind != Op::Shl && Kind != Op::Shr &&
      Types.size() == 2 && Untyped.contains(D.Operands[0]) &&
      !Untyped.contains(D.Operands[1])) {
    settleLiteral(D.Operands[0], Types[1]);
    Types[0] = Types[1];
  }
  Type Result = D.Ty ? *D.Ty : defaultType(Kind, Types);
  for (auto [I, Operand] : enumerate(D.Operands)) {
    TypeRange Allowed = operandTypes(Kind, Result, Types, I);
    settleLiteral(Operand,
                  Allowed.contains(Types[I]) ? Types[I] : Allowed.Usual);
  }
  return Result;
}

void ExpressionReader::settleLiteral(NodeId Id, Type Wanted) {
  auto It = Untyped.find(Id);
  if (It == Untyped.end())
    return;
  auto [Digits, IsNegative] = It->second;
  Untyped.erase(It);
  Node &N = F.Nodes[Id];
  N.Ty = Wanted;
  double Real = 0;
  uint64_t Magnitude = 0;
  if (isFloat(Wanted) ? Digits.Text.getAsDouble(Real)
                      : Digits.Text.getAsInteger(0, Magnitude))
    In.fail(Digits, "'" + Digits.Text + "' is no " + typeName(Wanted));
  // The verifier rejects an integer that does not fit.
  N.set(attr::bits(
      isFloat(Wanted)
          ? fromDouble(Wanted, IsNegative ? -Real : Real)
          : static_cast<int64_t>(IsNegative ? -Magnitude : Magnitude)));
}

} // namespace smemlint::ir::syntax
