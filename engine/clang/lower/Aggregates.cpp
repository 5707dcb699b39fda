// Lowers initialisation: lists, constructors, closures and copies.

#include "engine/clang/lower/FunctionLowering.h"
#include "engine/clang/lower/Models.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace smemlint::lowering {

/// An empty class takes up a byte that no code reads or writes. The model of
/// cooperative groups does use it.
static bool isEmptyClass(QualType T) {
  const CXXRecordDecl *RD = T->getAsCXXRecordDecl();
  return RD && RD->hasDefinition() && RD->isEmpty() && !isGroup(T);
}

/// Whether the author names a piece of memory by initialising \p P.
static bool namesPointer(const LValue &P) {
  if (!P.Decl || P.Decl->isImplicit() || !P.Decl->getIdentifier())
    return false;
  if (P.Ty->isReferenceType())
    return P.Ty->getPointeeType()->isArrayType();
  return P.Ty->isPointerType() && !P.Ty->isFunctionPointerType();
}

NodeId FunctionLowering::initialize(const LValue &To, const Expr *Init) {
  if (isAggregate(To.Ty)) {
    Steps S(B);
    LValue Held = hold(To, S);
    S.add(aggregate(Held, Init));
    return S.finish();
  }
  NodeId Value = To.Ty->isReferenceType() ? address(Init) : value(Init);
  if (Runs != Side::Host && namesPointer(To) && !B.integer(Value))
    Value = B.node(
        Op::Name, Type::Ptr, {B.cast(Type::Ptr, Value)},
        {.Loc = U.Sources.locate({To.Range.getBegin(), Init->getEndLoc()}),
         .Text = U.nameOf(To.Decl)});
  return store(To, Value);
}

NodeId FunctionLowering::copy(const LValue &To, const LValue &From,
                              SourceRange Range) {
  uint64_t Bytes = U.sizeOf(To.Ty);
  if (isEmptyClass(To.Ty))
    return B.sequence({From.Node, To.Node});
  if (!Bytes)
    return B.sequence({From.Node, havoc(To.Node, 0, Range)});
  uint16_t Align = To.IsPacked || From.IsPacked ? 1 : U.alignOf(To.Ty);
  return B.node(Op::Copy, Type::Void,
                {address(To), address(From), B.bytes(Bytes)},
                {.Attrs = {attr::alignBytes(Align)},
                 .Loc = U.Sources.locate(Range),
                 .Text = U.spell(To.Ty)});
}

NodeId FunctionLowering::zero(const LValue &To) {
  if (!isAggregate(To.Ty))
    return store(To, B.constant(U.typeOf(To.Ty), 0));
  if (isEmptyClass(To.Ty) || !U.sizeOf(To.Ty))
    return Nothing;
  return B.node(
      Op::Fill, Type::Void,
      {To.Node, B.constant(Type::U8, 0), B.bytes(U.sizeOf(To.Ty))},
      {.Attrs = {attr::alignBytes(To.IsPacked ? 1 : U.alignOf(To.Ty))},
       .Loc = U.Sources.locate(To.Range),
       .Text = U.spell(To.Ty)});
}

LValue FunctionLowering::base(const LValue &Object, QualType Base) {
  LValue P{LValue::Memory, Object.Node, Base, Object.Range};
  const CXXRecordDecl *Derived = Object.Ty->getAsCXXRecordDecl();
  if (const ASTRecordLayout *Layout = U.layoutOf(Derived))
    for (const CXXBaseSpecifier &Direct : Derived->bases())
      if (!Direct.isVirtual() &&
          U.Context.hasSameUnqualifiedType(Direct.getType(), Base)) {
        CharUnits At = Layout->getBaseClassOffset(Base->getAsCXXRecordDecl());
        P.Node = B.offset(P.Node, At.getQuantity());
        return P;
      }
  P.Node = opaque(Type::Ptr, "virtual base", {P.Node});
  return P;
}

NodeId FunctionLowering::forEachElement(
    const LValue &Array, QualType Element, uint64_t First,
    llvm::function_ref<NodeId(const LValue &)> Body) {
  uint64_t Bytes = U.sizeOf(Element);
  uint32_t Counter = B.newRegister();
  NodeId Offset = B.get(Type::U64, Counter);
  NodeId Trip = Body({LValue::Memory, B.binary(Op::Add, Array.Node, Offset),
                      Element, Array.Range});
  if (Trip == Nothing || !Bytes)
    return Nothing;
  return B.sequence(
      {B.set(Counter, B.bytes(First * Bytes)),
       B.node(Op::Loop, Type::Void,
              {B.binary(Op::Lt, Offset, B.bytes(U.sizeOf(Array.Ty))), Trip,
               B.set(Counter, B.binary(Op::Add, Offset, B.bytes(Bytes)))},
              {.Loc = U.Sources.locate(Array.Range)})});
}

NodeId FunctionLowering::initializerList(const LValue &To, const Expr *Whole,
                                         ArrayRef<Expr *> Inits,
                                         const Expr *Filler,
                                         const FieldDecl *UnionField) {
  // A longer list is data, and would only slow the executor.
  constexpr size_t MaxElements = 1024;
  Steps S(B);
  auto Initialize = [&](const LValue &Part, const Expr *Init) {
    // Only a default member initialiser means this object by `this`.
    llvm::SaveAndRestore Object(
        This, isa_and_nonnull<CXXDefaultInitExpr>(Init) ? To : This);
    if (Init)
      S.add(initialize(Part, Init));
  };

  if (const ArrayType *Array = U.Context.getAsArrayType(To.Ty)) {
    if (Inits.size() > MaxElements)
      return havoc(To.Node, U.sizeOf(To.Ty), To.Range);
    QualType Element = Array->getElementType();
    bool FillsWithZero = isa_and_nonnull<ImplicitValueInitExpr>(Filler);
    if (FillsWithZero)
      S.add(zero(To));
    for (auto [I, Init] : llvm::enumerate(Inits))
      Initialize({LValue::Memory, B.offset(To.Node, I * U.sizeOf(Element)),
                  Element, To.Range},
                 Init);
    if (Filler && !FillsWithZero)
      S.add(forEachElement(To, Element, Inits.size(), [&](const LValue &Part) {
        return initialize(Part, Filler);
      }));
    return S.finish();
  }

  const CXXRecordDecl *RD = To.Ty->getAsCXXRecordDecl();
  if (!U.layoutOf(RD))
    return B.sequence({unsupported(Whole, Type::Void),
                       havoc(To.Node, U.sizeOf(To.Ty), To.Range)});
  SmallVector<LValue> Parts;
  for (const CXXBaseSpecifier &Base : RD->bases())
    Parts.push_back(base(To, Base.getType()));
  for (const FieldDecl *Field : RD->fields())
    if (RD->isUnion() ? Field == UnionField : !Field->isUnnamedBitField())
      Parts.push_back(member(To, Field));
  if (Inits.empty())
    return zero(To);
  for (auto [Part, Init] : llvm::zip(Parts, Inits)) {
    if (Init && Init->getBeginLoc().isValid())
      Part.Range = Init->getSourceRange();
    Initialize(Part, Init);
  }
  return S.finish();
}

NodeId FunctionLowering::construct(const LValue &To,
                                   const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  if (E->isElidable())
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(
            unwrap(E->getArg(0))->IgnoreImpCasts());
        Temporary &&
        U.Context.hasSameUnqualifiedType(Temporary->getType(), To.Ty))
      return aggregate(To, Temporary->getSubExpr());
  NodeId Zeroed = E->requiresZeroInitialization() ? zero(To) : Nothing;
  if (Constructor->isTrivial() && !E->getNumArgs())
    return Zeroed;
  if (Constructor->isTrivial())
    return copy(To, lvalue(E->getArg(0)), E->getSourceRange());

  auto ConstructOne = [&](const LValue &Object) {
    Steps S(B);
    NodeId Address = S.hold(Object.Node);
    S.add(
        call(
            {E, Constructor, nullptr, {E->getArgs(), E->getNumArgs()}, Address})
            .Node);
    return S.finish();
  };
  return B.sequence(
      {Zeroed, To.Ty->isArrayType()
                   ? forEachElement(To, U.Context.getBaseElementType(To.Ty), 0,
                                    ConstructOne)
                   : ConstructOne(To)});
}

NodeId FunctionLowering::aggregate(const LValue &To, const Expr *E) {
  E = unwrap(E);
  SourceRange Range = E->getSourceRange();
  auto Unknown = [&](NodeId Cause) {
    return B.sequence({Cause, havoc(To.Node, U.sizeOf(To.Ty), Range)});
  };
  Nesting Level(*this);
  if (Level.isTooDeep())
    return Unknown(
        unsupported(E, Type::Void, "code that is nested too deeply"));
  if (isa<RecoveryExpr, ParenListExpr>(E) || E->isTypeDependent() ||
      !isAggregate(E->getType())) {
    std::optional<NodeId> Shape = brokenDimensions(To, E);
    return Shape ? *Shape : Unknown(broken(E));
  }
  if (isa<StringLiteral>(E))
    return Unknown(Nothing);
  if (E->isGLValue() || isa<OpaqueValueExpr>(E))
    return copy(To, lvalue(E), Range);

  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return construct(To, Construct);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return call(Call, To.Node).Node;
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return initializerList(To, E, List->inits(), List->getArrayFiller(),
                           List->getInitializedFieldInUnion());
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(E))
    return initializerList(To, E, List->getInitExprs(), List->getArrayFiller(),
                           List->getInitializedFieldInUnion());
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E)) {
    Steps S(B);
    for (auto [Field, Init] :
         llvm::zip(Lambda->getLambdaClass()->fields(), Lambda->capture_inits()))
      if (Init && Field->getType()->isReferenceType())
        S.add(store(member(To, Field), argument(Init, Field->getType())));
      else if (Init)
        S.add(initialize(member(To, Field), Init));
    return S.finish();
  }
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(E))
    return zero(To);
  if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    if (Cast->getCastKind() == CK_LValueToRValueBitCast) {
      LValue From = lvalue(Cast->getSubExpr());
      From.IsPacked = true;
      return copy(To, From, Range);
    }
    if (U.Context.hasSameUnqualifiedType(Cast->getSubExpr()->getType(), To.Ty))
      return aggregate(To, Cast->getSubExpr());
  }
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return conditional(Choice, Type::Void, [&](const Expr *Arm) {
      return Arm->getType()->isVoidType() ? discard(Arm) : aggregate(To, Arm);
    });
  if (const auto *Binary = dyn_cast<BinaryOperator>(E);
      Binary && Binary->isCommaOp())
    return B.sequence(
        {discard(Binary->getLHS()), aggregate(To, Binary->getRHS())});
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(E))
    return aggregate(To, Literal->getInitializer());
  if (const auto *Block = dyn_cast<StmtExpr>(E))
    return copy(To,
                {LValue::Memory, compound(Block->getSubStmt(), true), To.Ty},
                Range);
  if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(E))
    return copy(To, lvalue(Loop->getCommonExpr()), Range);
  if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(E))
    return forwardTo(Inherited->getConstructor(), To.Node);
  if (const auto *List = dyn_cast<CXXStdInitializerListExpr>(E)) {
    // A pointer, and then a count or an end.
    const Expr *Array = List->getSubExpr();
    const ConstantArrayType *T =
        U.Context.getAsConstantArrayType(Array->getType());
    Steps S(B);
    NodeId Begin = S.hold(address(Array));
    for (const FieldDecl *Field : To.Ty->getAsRecordDecl()->fields()) {
      NodeId Second = Field->getType()->isPointerType()
                          ? B.offset(Begin, U.sizeOf(Array->getType()))
                          : B.bytes(T ? T->getZExtSize() : 0);
      S.add(store(member(To, Field), Field->getFieldIndex() ? Second : Begin));
    }
    return S.finish();
  }
  return Unknown(unsupported(E, Type::Void));
}

} // namespace smemlint::lowering
