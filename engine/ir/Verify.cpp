#include "engine/ir/Verify.h"
#include "engine/ir/Names.h"
#include "engine/ir/Signature.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace smemlint::ir {
namespace {

Error within(const Twine &Whole, Error Failure) {
  return createStringError(Whole + ": " + toString(std::move(Failure)));
}

Error checkIndex(const char *What, int64_t Index, size_t Count) {
  if (Index >= 0 && static_cast<uint64_t>(Index) < Count)
    return Error::success();
  return createStringError("there is no " + Twine(What) + " " + Twine(Index));
}

Error checkReferences(const Unit &U, std::initializer_list<StringId> Strings,
                      LocId Loc = 0) {
  for (StringId Id : Strings)
    if (Error Failure = checkIndex("string", Id, U.Strings.size()))
      return Failure;
  return checkIndex("location", Loc, U.Locations.size());
}

Error checkType(const Twine &What, Type Ty, TypeRange Allowed) {
  if (Allowed.contains(Ty))
    return Error::success();
  StringRef Wanted = Allowed.First == Allowed.Last ? typeName(Allowed.First)
                     : Allowed.Last == Type::U64   ? "an integer"
                                                   : "a value";
  return createStringError(What + " is " + typeName(Ty) + ", not " + Wanted);
}

Error checkBits(Type Ty, int64_t Bits) {
  if (Bits == (Ty == Type::Bool ? Bits != 0 : normalize(Ty, Bits)))
    return Error::success();
  return createStringError(Twine(Bits) + " does not fit " + typeName(Ty));
}

bool isInRange(const AttributeInfo &Info, int64_t Value) {
  if (Info.Form != AttributeForm::Flags)
    return !Info.Spell(Value).empty();
  for (; Value; Value &= Value - 1)
    if (Info.Spell(Value & -Value).empty())
      return false;
  return true;
}

class BodyVerifier {
public:
  BodyVerifier(const Unit &U, const Function &F)
      : U(U), F(F), IsOperand(F.Nodes.size()), Ahead(F.NumLabels) {}

  Error run() {
    for (NodeId Id = 0; Id < F.Nodes.size(); ++Id)
      if (Error Failure = checkNode(Id))
        return at(Id, std::move(Failure));
    for (NodeId Id = 0; Id < F.Nodes.size(); ++Id)
      if (IsOperand[Id] == (Id == F.Body))
        return at(Id, createStringError(Id == F.Body
                                            ? "the body is an operand"
                                            : "the body does not contain it"));
    return checkJumps(F.Body, /*IsStep=*/false);
  }

private:
  Error at(NodeId Id, Error Failure) const {
    const Node &N = F.Nodes[Id];
    std::string Where;
    if (N.Loc && N.Loc < U.Locations.size())
      Where = (" at " + Twine(U.Locations[N.Loc].Line) + ":" +
               Twine(U.Locations[N.Loc].Column))
                  .str();
    return within("node " + Twine(Id) + " (" + opName(N.Kind) + Where + ")",
                  std::move(Failure));
  }

  Error checkNode(NodeId Id) {
    const Node &N = F.Nodes[Id];
    if (opName(N.Kind).empty())
      return createStringError("it is no operation");
    if (Error Failure = checkReferences(U, {N.Text}, N.Loc))
      return Failure;
    if (Error Failure = checkOperands(N, Id))
      return Failure;
    if (Error Failure = checkTypes(N))
      return Failure;
    for (Attribute Which : {infoOf(N.Kind).Wide, infoOf(N.Kind).Narrow})
      if (Which != Attribute::None)
        if (Error Failure = checkAttribute(infoOf(Which), N.get(Which)))
          return Failure;
    return checkParticulars(N);
  }

  Error checkOperands(const Node &N, NodeId Id) {
    const OpInfo &Info = infoOf(N.Kind);
    if (N.NumOperands < Info.LeastOperands ||
        (Info.MostOperands != OpInfo::Any && N.NumOperands > Info.MostOperands))
      return createStringError("it cannot have " + Twine(N.NumOperands) +
                               (N.NumOperands == 1 ? " operand" : " operands"));
    if (uint64_t{N.FirstOperand} + N.NumOperands > F.Operands.size())
      return createStringError("its operands are outside the function's list");
    for (NodeId Operand : F.operands(N)) {
      if (Operand >= Id)
        return createStringError("it comes before its operand, node " +
                                 Twine(Operand));
      if (IsOperand[Operand])
        return createStringError("node " + Twine(Operand) +
                                 " is already an operand");
      IsOperand.set(Operand);
    }
    return Error::success();
  }

  Error checkTypes(const Node &N) const {
    if (Error Failure = checkType("its type", N.Ty, resultTypes(N.Kind)))
      return Failure;
    SmallVector<Type, 16> Types;
    for (NodeId Operand : F.operands(N))
      Types.push_back(F.Nodes[Operand].Ty);
    for (unsigned I = 0; I < Types.size(); ++I)
      if (Error Failure = checkType("operand " + Twine(I), Types[I],
                                    operandTypes(N.Kind, N.Ty, Types, I)))
        return Failure;
    return Error::success();
  }

  Error checkAttribute(const AttributeInfo &Info, int64_t Value) const {
    bool IsValid = true;
    switch (Info.Form) {
    case AttributeForm::Register:
      return checkIndex("register", Value, F.NumRegisters);
    case AttributeForm::Label:
      return checkIndex("label", Value, F.NumLabels);
    case AttributeForm::Local:
      return checkIndex("local", Value, F.Locals.size());
    case AttributeForm::Global:
      return checkIndex("global", Value, U.Globals.size());
    case AttributeForm::Function:
      return checkIndex("function", Value, U.Functions.size());
    case AttributeForm::Bool:
      IsValid = Value == 0 || Value == 1;
      break;
    case AttributeForm::Enumerator:
    case AttributeForm::Flags:
      IsValid = isInRange(Info, Value);
      break;
    case AttributeForm::Number:
    case AttributeForm::Struct:
      break;
    }
    if (IsValid)
      return Error::success();
    return createStringError(Info.Name + " cannot be " + Twine(Value));
  }

  /// The rules that Ops.def gives in words.
  Error checkParticulars(const Node &N) const {
    if (N.Kind == Op::Const)
      return checkBits(N.Ty, N.bits());
    if (infoOf(N.Kind).Narrow == Attribute::AlignBytes && !N.alignBytes())
      return createStringError("alignBytes cannot be 0");
    std::optional<size_t> Wanted = operandsWanted(N);
    if (!Wanted || N.NumOperands == *Wanted)
      return Error::success();
    return createStringError("the number of its operands is " +
                             Twine(N.NumOperands) + ", not " + Twine(*Wanted));
  }

  std::optional<size_t> operandsWanted(const Node &N) const {
    bool HasValue = N.Ty != Type::Void;
    if (N.Kind == Op::Call && F.operand(N, 0).Kind == Op::Function)
      return 1 + U.Functions[F.operand(N, 0).functionIndex()].Params.size();
    if (N.Kind == Op::Launch && N.hasArgumentArray())
      return infoOf(Op::Launch).LeastOperands + 1;
    if (N.Kind == Op::Math)
      return is_contained({MathFn::Pow, MathFn::MulHigh}, N.mathFunction()) ? 2
                                                                            : 1;
    if (N.Kind == Op::If && HasValue)
      return 3;
    if (N.Kind == Op::Barrier)
      return HasValue;
    if (N.Kind == Op::Seq && HasValue && !N.NumOperands)
      return 1;
    return std::nullopt;
  }

  /// \p IsStep says that the node is a direct operand of a Seq.
  Error checkJumps(NodeId Id, bool IsStep) {
    const Node &N = F.Nodes[Id];
    if (N.Kind == Op::Jump && !Ahead[N.label()])
      return at(
          Id, createStringError("its label is not later in an enclosing Seq"));
    if (N.Kind == Op::Label && !IsStep)
      return at(Id, createStringError("it is not an operand of a Seq"));
    if (N.Kind == Op::Label)
      --Ahead[N.label()];
    for (NodeId Operand : F.operands(N))
      if (F.Nodes[Operand].Kind == Op::Label)
        ++Ahead[F.Nodes[Operand].label()];
    for (NodeId Operand : F.operands(N))
      if (Error Failure = checkJumps(Operand, N.Kind == Op::Seq))
        return Failure;
    return Error::success();
  }

  const Unit &U;
  const Function &F;
  BitVector IsOperand;
  /// How often each label lies ahead in the Seqs around the current node.
  std::vector<uint32_t> Ahead;
};

Error check(const Unit &U, const Function &F) {
  if (Error Failure = checkReferences(U, {F.Symbol, F.Name, F.BaseName}, F.Loc))
    return Failure;
  if (Error Failure = checkType("its result", F.Result, resultTypes(Op::Call)))
    return Failure;
  for (const Param &P : F.Params) {
    if (Error Failure = checkReferences(U, {P.Name, P.Spelling}))
      return Failure;
    if (Error Failure = checkIndex("layout", P.Pointee, U.Layouts.size()))
      return Failure;
    if (Error Failure =
            checkType("a parameter", P.Ty,
                      P.AggregateBytes ? Type::Ptr : resultTypes(Op::Get)))
      return Failure;
  }
  for (const LocalObject &Local : F.Locals)
    if (Error Failure = checkReferences(U, {Local.Name}))
      return Failure;
  if (!F.HasBody)
    return F.Nodes.empty() ? Error::success()
                           : createStringError("it has nodes but no body");
  if (F.IsPure)
    return createStringError("it is called pure, but has a body");
  if (F.Params.size() > F.NumRegisters)
    return createStringError("it has fewer registers than parameters");
  if (F.Result != Type::Void)
    if (Error Failure =
            checkIndex("register", F.ResultRegister, F.NumRegisters))
      return Failure;
  if (Error Failure = checkIndex("node", F.Body, F.Nodes.size()))
    return Failure;
  return BodyVerifier(U, F).run();
}

Error check(const Unit &U, const InitialValue &Scalar) {
  if (Error Failure =
          checkType("an initial value", Scalar.Ty, resultTypes(Op::Const)))
    return Failure;
  if (Scalar.Kind == Op::Const)
    return checkBits(Scalar.Ty, Scalar.Value);
  if (Scalar.Kind == Op::Global)
    return checkIndex("global", Scalar.Value, U.Globals.size());
  if (Scalar.Kind == Op::Function)
    return checkIndex("function", Scalar.Value, U.Functions.size());
  return createStringError("an initial value is no constant or address");
}

Error check(const Unit &U, const Global &G) {
  if (Error Failure =
          checkReferences(U, {G.Symbol, G.Name, G.ElementType}, G.Loc))
    return Failure;
  if (Error Failure = checkIndex("layout", G.Members, U.Layouts.size()))
    return Failure;
  if (G.Where > Space::DynamicShared)
    return createStringError("it is in no memory space");
  if (!G.AlignBytes || !G.ElementBytes)
    return createStringError("its alignment or its element's size is 0");
  for (const InitialValue &Scalar : G.Initial)
    if (Error Failure = check(U, Scalar))
      return Failure;
  return Error::success();
}

Error check(const Unit &U, const Member &M) {
  if (Error Failure = checkReferences(U, {M.Name}))
    return Failure;
  if (Error Failure = checkType("it", M.Ty, resultTypes(Op::Load)))
    return Failure;
  return checkIndex("layout", M.Pointee, U.Layouts.size());
}

Error check(const Unit &U, const SkippedKernel &Kernel) {
  return checkReferences(U, {Kernel.Name, Kernel.Reason}, Kernel.Loc);
}

template <typename Item>
Error checkAll(const Unit &U, const char *What, const std::vector<Item> &All) {
  for (const Item &One : All)
    if (Error Failure = check(U, One)) {
      StringRef Name =
          One.Name < U.Strings.size() ? StringRef(U.Strings[One.Name]) : "?";
      return within(What + (" '" + Name + "'"), std::move(Failure));
    }
  return Error::success();
}

} // namespace

Error verify(const Unit &U) {
  if (U.Strings.empty() || !U.Strings[0].empty() || U.Locations.empty())
    return createStringError("string 0 must be empty, and location 0 nowhere");
  for (auto [Id, Where] : enumerate(U.Locations))
    if (Error Failure = checkReferences(U, {Where.File}, Where.InMacro))
      return within("location " + Twine(Id), std::move(Failure));
  for (const Layout &L : U.Layouts)
    if (Error Failure = checkAll(U, "member", L.Members))
      return Failure;
  if (Error Failure = checkAll(U, "global", U.Globals))
    return Failure;
  if (Error Failure = checkAll(U, "function", U.Functions))
    return Failure;
  return checkAll(U, "skipped kernel", U.SkippedKernels);
}

} // namespace smemlint::ir
