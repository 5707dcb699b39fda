// Models of the C++ library's vectors, smart pointers and std::function.
//
// Each keeps what it knows in the first two words of the object, in a layout of
// its own. A method with no model is an ordinary call, which havocs them.

#include "engine/clang/lower/ContainerModels.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace smemlint::lowering {

bool areAlike(const ModelCall &C, QualType A, QualType B) {
  return C.F.U.Context.hasSameUnqualifiedType(A.getNonReferenceType(),
                                              B.getNonReferenceType());
}

bool constructs(const ModelCall &C) {
  return isa<CXXConstructorDecl>(C.Callee);
}

bool sets(const ModelCall &C) {
  return constructs(C) || (C.Object && C.shortName() == "operator=");
}

LValue pointerAt(ModelCall &C, NodeId Object, unsigned Word) {
  return {LValue::Memory, C.B.offset(Object, Word * WordBytes),
          C.F.U.Context.VoidPtrTy, C.range()};
}

static NodeId allocate(ModelCall &C) {
  return C.S.save(C.node(Op::Allocate, Type::Ptr));
}

NodeId allocateElements(ModelCall &C) {
  return C.S.save(
      C.node(Op::Allocate, Type::Ptr, {}, {.Attrs = {attr::isOwned(true)}}));
}

bool copiesAsBytes(const ModelCall &C, QualType T) {
  return T.isTriviallyCopyableType(C.F.U.Context) ||
         className(T) == "shared_ptr" || className(T) == "function" ||
         isTensor(T);
}

void emplace(ModelCall &C, const LValue &To, ArrayRef<const Expr *> Args) {
  auto Fits = [&](QualType Param, const Expr *Arg) {
    return areAlike(C, Param, Arg->getType()) ||
           (Param->isScalarType() && Arg->getType()->isScalarType());
  };
  if (Args.size() == 1 && Fits(To.Ty, Args[0])) {
    if (!isAggregate(To.Ty))
      return C.S.add(C.F.store(To, C.F.value(Args[0])));
    LValue From = C.F.hold(C.F.lvalue(Args[0]), C.S);
    if (Args[0]->isXValue() || copiesAsBytes(C, To.Ty))
      C.S.add(C.F.copy(To, From, C.range()));
    if (Args[0]->isXValue() && !To.Ty.isTriviallyCopyableType(C.F.U.Context))
      C.S.add(C.node(Op::Copy, Type::Void,
                     {From.Node, allocate(C), C.B.bytes(C.F.U.sizeOf(To.Ty))},
                     {.Attrs = {attr::alignBytes(1)}}));
    return;
  }
  SmallVector<const CXXConstructorDecl *, 2> Viable;
  if (const CXXRecordDecl *Class = To.Ty->getAsCXXRecordDecl();
      C.F.U.layoutOf(Class))
    for (const CXXConstructorDecl *Constructor :
         Class->getDefinition()->ctors())
      if (llvm::equal(Constructor->parameters(), Args,
                      [&](const ParmVarDecl *Param, const Expr *Arg) {
                        return Fits(Param->getType(), Arg);
                      }))
        Viable.push_back(Constructor);
  if (Viable.size() == 1 && hasUsableBody(Viable[0]))
    return C.S.add(C.F.plainCall({C.Whole, Viable[0], nullptr, Args, To.Node}));
  SmallVector<NodeId> Passed;
  for (const Expr *Arg : Args) {
    C.S.add(C.F.escapeLambda(Arg));
    Passed.push_back(Arg->isGLValue() &&
                             allowsWriting(C.F.U.Context.getLValueReferenceType(
                                 Arg->getType()))
                         ? C.F.address(Arg)
                         : C.F.value(Arg));
  }
  C.S.add(C.F.unknownCall(Passed));
}

namespace {

/// The words are the size and the address of the elements. Only the size of a
/// Thrust vector or a vector<bool> is followed.
class Vector {
public:
  explicit Vector(ModelCall &C)
      : C(C), B(C.B), F(C.F), Self(F.hold(C.self(), C.S)),
        Element(typeArgument(Self.Ty, 0)) {
    if (!C.Name.starts_with("vector") || !F.U.sizeOf(Element) ||
        Element->isBooleanType())
      Element = {};
  }

  Modelled lower() {
    StringRef Method = C.shortName();
    if (Method == "size")
      return size();
    if (Method == "empty")
      return B.negate(size());
    if (Method == "reserve")
      return models::ignored(C);
    if (Method == "clear")
      return F.store(sizeOf(Self.Node), B.bytes(0));
    if (Method == "push_back" || Method == "emplace_back")
      return append();
    if (sets(C) || Method == "resize" || Method == "assign")
      return refill();
    return Element.isNull() ? std::nullopt : access(Method);
  }

private:
  LValue sizeOf(NodeId Object) const {
    return {LValue::Memory, Object, F.U.Context.getSizeType(), C.range()};
  }
  NodeId size() const { return F.load(sizeOf(Self.Node)); }
  NodeId bytesOf(NodeId Count) const {
    return B.scale(Count, F.U.sizeOf(Element));
  }
  NodeId at(NodeId Index) const {
    return B.binary(Op::Add, F.load(pointerAt(C, Self.Node, 1)),
                    bytesOf(Index));
  }

  Modelled access(StringRef Method) {
    if ((Method == "operator[]" || Method == "at") && C.Args.size() == 1) {
      NodeId Index = C.S.save(C.arg(0));
      if (Method == "at")
        C.S.add(B.branch(Type::Void, B.binary(Op::Ge, Index, size()),
                         C.node(Op::Exit, Type::Void)));
      return at(Index);
    }
    if (Method == "data" || Method == "front")
      return at(B.bytes(0));
    if (Method == "back")
      return at(B.binary(Op::Sub, size(), B.bytes(1)));
    if (C.Result == Nothing)
      return std::nullopt;
    if (Method == "begin" || Method == "cbegin")
      return F.store(pointerAt(C, C.Result, 0), at(B.bytes(0)));
    // An empty vector is no case that a loop over it provides for.
    if (Method == "end" || Method == "cend")
      return F.store(pointerAt(C, C.Result, 0),
                     at(C.node(Op::IfFixed, Type::U64, {size()})));
    if (Method != "rbegin" && Method != "rend")
      return std::nullopt;
    return B.sequence({F.havoc(at(B.bytes(0)), 0, C.range()),
                       F.havoc(C.Result, WordBytes, C.range())});
  }

  NodeId append() {
    NodeId Added = allocate(C);
    if (Element.isNull()) {
      C.discardArgs();
    } else {
      // Making the element may itself append to the vector.
      LValue Made = {LValue::Memory, Added, Element, C.range()};
      emplace(C, Made, C.Args);
      Added = C.S.save(at(size()));
      C.S.add(
          F.copy({LValue::Memory, Added, Element, C.range()}, Made, C.range()));
    }
    C.S.add(F.store(sizeOf(Self.Node), B.binary(Op::Add, size(), B.bytes(1))));
    return Added;
  }

  void set(NodeId Object, NodeId Count, NodeId Source) {
    if (!Element.isNull()) {
      NodeId Elements = allocateElements(C);
      if (Source != Nothing)
        C.S.add(C.node(Op::Copy, Type::Void, {Elements, Source, bytesOf(Count)},
                       {.Attrs = {attr::alignBytes(1)}}));
      C.S.add(F.store(pointerAt(C, Object, 1), Elements));
    }
    C.S.add(F.store(sizeOf(Object), Count));
  }

  Modelled refill() {
    NodeId Count = B.bytes(0), Source = Nothing, Emptied = Nothing;
    const Expr *First = C.Args.empty() ? nullptr : C.Args[0];
    const auto *List =
        First ? dyn_cast<CXXStdInitializerListExpr>(unwrap(First)) : nullptr;
    if (List) {
      const Expr *Array = List->getSubExpr();
      const auto *T = F.U.Context.getAsConstantArrayType(Array->getType());
      if (!T)
        return std::nullopt;
      Count = B.bytes(T->getZExtSize());
      Source = F.address(Array);
    } else if (First && className(First->getType()).contains("vector")) {
      NodeId Other = C.S.save(F.address(First));
      Count = F.load(sizeOf(Other));
      Emptied = First->isXValue() ? Other : Nothing;
      if (!Element.isNull() && areAlike(C, First->getType(), Self.Ty) &&
          (First->isXValue() || copiesAsBytes(C, Element)))
        Source = F.load(pointerAt(C, Other, 1));
    } else if (First && First->getType()->isIntegerType()) {
      Count = C.arg(0);
    } else if (First) {
      return std::nullopt;
    }
    Count = C.S.save(Count);
    C.discardArgs(1);
    set(Self.Node, Count, Source);
    if (Emptied != Nothing)
      set(Emptied, B.bytes(0), Nothing);
    return Self.Node;
  }

  ModelCall &C;
  Builder &B;
  FunctionLowering &F;
  LValue Self;
  QualType Element;
};

} // namespace

Modelled models::vector(ModelCall &C) {
  return constructs(C) || C.Object ? Vector(C).lower() : std::nullopt;
}

/// Whether a pointer to \p Derived is, as it stands, one to \p Base.
static bool startsWith(const ModelCall &C, QualType Derived, QualType Base) {
  if (Derived.isNull() || Base.isNull())
    return false;
  const CXXRecordDecl *Class = Derived->getAsCXXRecordDecl();
  while (C.F.U.layoutOf(Class) &&
         !declaresSameEntity(Class, Base->getAsCXXRecordDecl()))
    Class = C.F.U.layoutOf(Class)->getPrimaryBase();
  return C.F.U.layoutOf(Class) || areAlike(C, Derived, Base);
}

/// The first word is the pointer.
Modelled models::smartPointer(ModelCall &C) {
  if (!constructs(C) && !C.Object)
    return std::nullopt;
  StringRef Method = C.shortName();
  LValue Self = C.F.hold(C.self(), C.S), Held = pointerAt(C, Self.Node, 0);
  if (llvm::is_contained<StringRef>(
          {"get", "operator->", "operator*", "operator bool"}, Method))
    return C.F.load(Held);
  // A second argument is a deleter, or another address to share an owner with.
  if ((!sets(C) && Method != "reset") || C.Args.size() > 1)
    return std::nullopt;
  NodeId Pointer = C.B.constant(Type::Ptr, 0);
  if (!C.Args.empty() && !C.typeOfArg(0)->isNullPtrType()) {
    QualType From = C.typeOfArg(0);
    bool IsRaw = From->isPointerType();
    if (!IsRaw && className(From) != "unique_ptr" &&
        className(From) != "shared_ptr")
      return std::nullopt;
    if (!startsWith(C, IsRaw ? From->getPointeeType() : typeArgument(From, 0),
                    typeArgument(Self.Ty, 0)))
      return std::nullopt;
    if (IsRaw) {
      Pointer = C.S.save(C.arg(0));
    } else {
      LValue Other = pointerAt(C, C.S.save(C.F.address(C.Args[0])), 0);
      NodeId Null = std::exchange(Pointer, C.S.save(C.F.load(Other)));
      if (C.Args[0]->isXValue())
        C.S.add(C.F.store(Other, Null));
    }
  }
  if (!constructs(C))
    C.S.add(C.F.releasePointee(Self));
  C.S.add(C.F.store(Held, Pointer));
  return Self.Node;
}

Modelled models::makeShared(ModelCall &C) {
  QualType T = typeArgument(C.Whole->getType(), 0);
  if (C.Result == Nothing || !C.F.U.sizeOf(T))
    return std::nullopt;
  NodeId Object = allocate(C);
  emplace(C, {LValue::Memory, Object, T, C.range()}, C.Args);
  return C.F.store(pointerAt(C, C.Result, 0), Object);
}

/// Whether a call that is made for \p A can go straight to a \p B.
static bool haveOneSignature(const ModelCall &C, QualType A, QualType B) {
  const auto *X = A.isNull() ? nullptr : A->getAs<FunctionProtoType>();
  const auto *Y = B.isNull() ? nullptr : B->getAs<FunctionProtoType>();
  auto AreSame = [&](QualType P, QualType Q) {
    return C.F.U.Context.hasSameUnqualifiedType(P, Q);
  };
  return X && Y && AreSame(X->getReturnType(), Y->getReturnType()) &&
         llvm::equal(X->param_types(), Y->param_types(), AreSame);
}

static NodeId callFunction(ModelCall &C, NodeId Self) {
  SmallVector<NodeId> Plain{C.F.load(pointerAt(C, Self, 0))};
  if (C.Result != Nothing)
    Plain.push_back(C.Result);
  NodeId Closure = C.S.save(C.F.load(pointerAt(C, Self, 1)));
  SmallVector<NodeId> Method = Plain;
  Method.push_back(Closure);
  for (auto [Arg, Param] : llvm::zip(C.Args, C.Callee->parameters())) {
    Plain.push_back(C.S.save(C.F.argument(Arg, Param->getType())));
    Method.push_back(Plain.back());
  }
  Type Ty = C.F.U.resultType(C.Callee->getReturnType());
  return C.B.branch(Ty, Closure, C.node(Op::Call, Ty, Method),
                    C.node(Op::Call, Ty, Plain));
}

/// The words are the function and, for a lambda, a copy of its closure.
Modelled models::function(ModelCall &C) {
  if (!constructs(C) && !C.Object)
    return std::nullopt;
  LValue Self = C.F.hold(C.self(), C.S);
  if (C.shortName() == "operator()")
    return callFunction(C, Self.Node);
  if (C.shortName() == "operator bool")
    return C.F.load(pointerAt(C, Self.Node, 0));
  if (!sets(C))
    return std::nullopt;

  NodeId Target = C.B.constant(Type::Ptr, 0), Closure = Target;
  if (!C.Args.empty() && !C.typeOfArg(0)->isNullPtrType()) {
    QualType From = C.typeOfArg(0), Signature = typeArgument(Self.Ty, 0);
    const CXXRecordDecl *Class = From->getAsCXXRecordDecl();
    const CXXMethodDecl *Operator =
        Class && Class->isLambda() && !Class->isGenericLambda()
            ? Class->getLambdaCallOperator()
            : nullptr;
    if (areAlike(C, From, Self.Ty)) {
      NodeId Other = C.S.save(C.F.address(C.Args[0]));
      Target = C.F.load(pointerAt(C, Other, 0));
      Closure = C.F.load(pointerAt(C, Other, 1));
    } else if (haveOneSignature(C, withoutPointer(From), Signature)) {
      Target = C.arg(0);
    } else if (Operator && Operator->isConst() &&
               haveOneSignature(C, Operator->getType(), Signature)) {
      Closure = allocate(C);
      C.S.add(C.F.copy({LValue::Memory, Closure, From, C.range()},
                       C.F.lvalue(C.Args[0]), C.range()));
      // It may yet be called from code that is not followed.
      C.S.add(C.F.escapeLambda(C.Args[0]));
      Target = C.F.load(pointerAt(
          C, C.B.global(C.F.U.functionTable(Class, {{0, Operator}})), 0));
    } else {
      return std::nullopt;
    }
  }
  C.S.add(C.F.store(pointerAt(C, Self.Node, 0), Target));
  C.S.add(C.F.store(pointerAt(C, Self.Node, 1), Closure));
  return Self.Node;
}

} // namespace smemlint::lowering
