// Models of the C and C++ libraries, and of CUDA's maths and number types.

#include "engine/clang/lower/Models.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace smemlint::lowering {

Modelled models::ignored(ModelCall &C) {
  C.discardArgs();
  return C.B.constant(C.resultType(), 0);
}

Modelled models::stop(ModelCall &C) { return C.node(Op::Exit, Type::Void); }

Modelled models::firstArgument(ModelCall &C) { return C.arg(0); }

Modelled models::addressOf(ModelCall &C) { return C.F.address(C.Args[0]); }

Modelled models::copyBytes(ModelCall &C) {
  NodeId To = C.S.hold(C.arg(0));
  C.S.add(C.node(Op::Copy, Type::Void, {To, C.arg(1), C.arg(2, Type::U64)},
                 {.Attrs = {attr::alignBytes(1)}}));
  return To;
}

Modelled models::fillBytes(ModelCall &C) {
  NodeId To = C.S.hold(C.arg(0));
  C.S.add(C.node(Op::Fill, Type::Void,
                 {To, C.arg(1, Type::U8), C.arg(2, Type::U64)},
                 {.Attrs = {attr::alignBytes(1)}}));
  return To;
}

static NodeId newInput(ModelCall &C, Type Ty) {
  return C.F.input(Ty, C.F.U.Sources.excerpt(C.range()), C.range());
}

Modelled models::input(ModelCall &C) {
  if (C.Result != Nothing || C.Object)
    return std::nullopt;
  // strtol and stoi also report where the number ended.
  for (auto [Arg, Param] : llvm::zip(C.Args, C.Callee->parameters()))
    C.S.add(allowsWriting(Param->getType()) &&
                    !Param->getType()->isVoidPointerType()
                ? C.F.havocPointee(Arg)
                : C.F.discard(Arg));
  if (!C.Name.starts_with("rand"))
    return newInput(C, C.resultType());
  return C.B.binary(Op::BitAnd, newInput(C, C.resultType()),
                    C.B.u32(INT32_MAX));
}

Modelled models::nothingFound(ModelCall &C) {
  return C.B.constant(Type::Ptr, 0);
}

Modelled models::filledAllocation(ModelCall &C) {
  if (C.F.Runs != Side::Host)
    return input(C);
  NodeId Address = C.S.save(C.node(Op::Allocate, Type::Ptr));
  if (C.Name == "calloc")
    C.S.add(C.node(Op::Fill, Type::Void,
                   {Address, C.B.constant(Type::U8, 0),
                    C.B.binary(Op::Mul, Type::U64, C.arg(0), C.arg(1))},
                   {.Attrs = {attr::alignBytes(1)}}));
  else
    C.discardArgs();
  return Address;
}

/// Stores a new input, named after \p Target, or else havocs \p P.
static NodeId readInto(ModelCall &C, const LValue &P, const Expr *Target) {
  if (!P.Ty->isArithmeticType() || P.Ty->isCharType())
    return C.F.havocPointee(Target);
  std::string Name = C.F.U.Sources.excerpt(Target->getSourceRange());
  return C.F.store(
      P, C.F.input(C.F.U.typeOf(P.Ty), StringRef(Name).ltrim('&'), C.range()));
}

Modelled models::scan(ModelCall &C) {
  unsigned Fixed = C.Callee->getNumParams();
  for (unsigned I = 0; I < C.Args.size(); ++I)
    C.S.add(I < Fixed || !C.typeOfArg(I)->isPointerType()
                ? C.F.discard(C.Args[I])
                : readInto(C, C.pointee(I), C.Args[I]));
  return C.B.u32(C.Args.size() - Fixed);
}

Modelled models::stream(ModelCall &C) {
  if (!C.Whole->isGLValue() ||
      !className(C.Whole->getType()).contains("stream"))
    return std::nullopt;
  NodeId Stream = C.S.hold(C.F.object(C.Object ? C.Object : C.Args[0]));
  const Expr *Item = C.Args.back();
  if (C.Name.ends_with(">>") && Item->isLValue() &&
      !Item->getType()->isFunctionType())
    C.S.add(readInto(C, C.F.lvalue(Item), Item));
  else
    C.S.add(C.F.discard(Item));
  return Stream;
}

/// Running the callback each time leaves the same opt-ins and caches behind.
Modelled models::callOnce(ModelCall &C) {
  QualType T = C.typeOfArg(1);
  const CXXRecordDecl *Closure = T->getAsCXXRecordDecl();
  if (C.Args.size() > 2)
    return std::nullopt;
  if (!Closure)
    return C.node(Op::Call, Type::Void, {C.arg(1)});
  if (!takesNothing(Closure))
    return std::nullopt;
  return C.F.invoke(C.Args[1]);
}

/// make_float4 and the like: one number for each field.
Modelled models::makeVector(ModelCall &C) {
  const RecordDecl *RD = C.Whole->getType()->getAsRecordDecl();
  if (C.Result == Nothing || !C.F.U.layoutOf(RD) ||
      RD->getNumFields() != C.Args.size() ||
      C.Callee->isTemplateInstantiation())
    return std::nullopt;
  for (auto [Field, Arg] : llvm::zip(RD->fields(), C.Args))
    if (!Field->getType()->isArithmeticType() ||
        !Arg->getType()->isArithmeticType())
      return std::nullopt;
  for (auto [Field, Arg] : llvm::zip(RD->fields(), C.Args))
    C.S.add(C.F.store(C.F.member(C.self(), Field), C.F.value(Arg)));
  return Nothing;
}

static bool takesNumbers(const ModelCall &C, unsigned Count) {
  return C.Args.size() == Count && C.Whole->getType()->isArithmeticType() &&
         llvm::all_of(C.Args, [](const Expr *Arg) {
           return Arg->getType()->isArithmeticType();
         });
}

Modelled models::extreme(ModelCall &C) {
  auto Kind = C.variant<Op>();
  if (const auto *List =
          dyn_cast<CXXStdInitializerListExpr>(unwrap(C.Args[0]))) {
    const auto *Items =
        dyn_cast<InitListExpr>(List->getSubExpr()->IgnoreImplicit());
    if (C.Args.size() > 1 || !Items || !C.Whole->getType()->isArithmeticType())
      return std::nullopt;
    NodeId Best = C.F.value(Items->getInit(0));
    for (const Expr *Item : Items->inits().drop_front())
      Best = C.B.binary(Kind, Best, C.F.value(Item));
    return Best;
  }
  if (!takesNumbers(C, 2))
    return std::nullopt;
  C.YieldsReferent = true;
  return C.B.binary(Kind, C.resultType(), C.arg(0), C.arg(1));
}

Modelled models::multiply24(ModelCall &C) {
  return C.B.binary(Op::Mul, C.resultType(), C.arg(0), C.arg(1));
}

Modelled models::math(ModelCall &C) {
  auto Fn = C.variant<ir::MathFn>();
  unsigned Count = Fn == ir::MathFn::Pow || Fn == ir::MathFn::MulHigh ? 2 : 1;
  if (!takesNumbers(C, Count))
    return std::nullopt;
  SmallVector<NodeId, 2> Operands;
  for (unsigned I = 0; I < Count; ++I)
    Operands.push_back(C.arg(I));
  Type Ty = C.resultType();
  if (Fn > ir::MathFn::Abs && Fn <= ir::MathFn::Pow && !ir::isFloat(Ty))
    Ty = Type::F64;
  if (Fn <= ir::MathFn::Pow)
    for (NodeId &Operand : Operands)
      Operand = C.B.cast(Ty, Operand);
  return C.B.math(Fn, Ty, Operands);
}

Modelled models::trailingZeros(ModelCall &C) {
  return C.B.binary(Op::Sub,
                    C.B.math(ir::MathFn::FirstSet, Type::I32, {C.arg(0)}),
                    C.B.u32(1));
}

/// Whether \p T is one of the toolkit's small floating-point classes.
static bool isSmallFloat(QualType T) {
  StringRef Name = className(T.getNonReferenceType());
  return Name.starts_with("__half") || Name.starts_with("__nv_bfloat16") ||
         Name.starts_with("__nv_fp");
}

/// Whether the callee computes numbers from its arguments and does no more.
static bool onlyComputes(const ModelCall &C) {
  const FunctionDecl *FD = C.Callee;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(FD))
    return isSmallFloat(C.F.U.Context.getCanonicalTagType(Method->getParent()));
  if (C.Name.starts_with("curand") || C.Name.starts_with("skipahead"))
    return C.F.Runs != Side::Host;
  if (C.Name.contains("::") || FD->isVariadic() || C.Whole->isGLValue())
    return !FD->isTemplateInstantiation() && FD->isOverloadedOperator() &&
           FD->getNumParams() && isSmallFloat(FD->getParamDecl(0)->getType());

  QualType Result = FD->getReturnType();
  bool HasSmallFloat = isSmallFloat(Result);
  bool HasFloat = Result->isRealFloatingType();
  bool OnlyNumbers = Result->isArithmeticType() || Result->isVoidType();
  bool HasOutput = false;
  for (const ParmVarDecl *Param : FD->parameters()) {
    QualType T = Param->getType();
    HasSmallFloat |= isSmallFloat(T);
    HasFloat |= T->isRealFloatingType();
    // sincos and frexp return through pointers.
    bool IsOutput = T->isPointerType() && allowsWriting(T) &&
                    T->getPointeeType()->isArithmeticType() &&
                    !T->getPointeeType()->isCharType();
    HasOutput |= IsOutput;
    OnlyNumbers &=
        T->isArithmeticType() || T->isEnumeralType() || (IsOutput && HasFloat);
  }
  if (HasSmallFloat)
    return !FD->isTemplateInstantiation();
  if (!OnlyNumbers || (Result->isVoidType() && !HasOutput) || C.Args.empty())
    return false;
  return HasFloat || (!FD->hasBody() &&
                      (C.F.Runs != Side::Host || FD->hasAttr<ConstAttr>()));
}

Modelled models::pureFunction(ModelCall &C) {
  if (C.Args.size() != C.Callee->getNumParams() || !onlyComputes(C))
    return std::nullopt;
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(C.Callee);
  if (Constructor && C.Args.empty())
    return Nothing;
  bool Assigns = C.Callee->getOverloadedOperator() == OO_Equal;
  bool Copies =
      Method && (Method->isCopyAssignmentOperator() ||
                 Method->isMoveAssignmentOperator() ||
                 (Constructor && Constructor->isCopyOrMoveConstructor()));

  SmallVector<NodeId> Inputs;
  SmallVector<LValue> Outputs;
  // In `sum += x` the right side is read first.
  for (unsigned I = C.Callee->getNumParams(); I-- > 0;) {
    QualType T = C.Callee->getParamDecl(I)->getType();
    if (!allowsWriting(T) || T->isRValueReferenceType()) {
      Inputs.push_back(C.S.hold(C.bits(I)));
      continue;
    }
    Outputs.push_back(C.F.hold(
        T->isPointerType() ? C.pointee(I) : C.F.lvalue(C.Args[I]), C.S));
    if (T->isReferenceType())
      Inputs.push_back(C.S.save(C.read(Outputs.back())));
  }
  if (C.Object) {
    LValue Self = C.F.hold(C.self(), C.S);
    if (!Assigns)
      Inputs.push_back(C.S.save(C.read(Self)));
    if (!Method->isConst())
      Outputs.push_back(Self);
  }
  // A generator's state is too large to follow, and differs in every thread.
  bool IsRandom = C.Name.starts_with("curand");
  auto Compute = [&](QualType T, size_t Which) {
    Type Ty = C.bitsType(T) == Type::Void ? Type::U64 : C.bitsType(T);
    if (IsRandom)
      return newInput(C, Ty);
    return Copies ? Inputs[0]
                  : C.F.opaque(Ty, (C.Name + "." + Twine(Which)).str(), Inputs);
  };
  bool Updates = C.Callee->isOverloadedOperator() && !Assigns;
  for (auto [I, Output] : llvm::enumerate(Outputs))
    C.S.add(C.write(Output, Compute(Output.Ty, I + 1),
                    Updates ? ir::Update : ir::PlainAccess));
  if (C.Whole->isGLValue())
    return Outputs.empty() ? Nothing : C.F.address(Outputs.back());
  return C.yield(Compute(C.Whole->getType(), 0));
}

} // namespace smemlint::lowering
