// Models of PyTorch, for its own headers and for the built-in ones alike.
//
// A tensor's first word is the handle that Op::Tensor works with. The classes
// that carry a scalar type, such as TensorOptions, have it in their first byte.
// A tensor that no model makes has a lost shape.

#include "engine/clang/lower/ContainerModels.h"

using namespace clang;

namespace smemlint::lowering {

using enum ir::TensorOperation;

/// Values of c10::ScalarType, and that of options which name no type.
constexpr int64_t FloatType = 6, NoType = -1;

/// They give a tensor with the sizes that they are told.
constexpr StringRef Factories[] = {
    "empty",    "from_blob", "full",    "new_empty", "new_full",
    "new_ones", "new_zeros", "ones",    "rand",      "randint",
    "randn",    "reshape",   "resize_", "view",      "zeros"};

/// They give one with the shape of their only tensor, as `*_like` does too.
constexpr StringRef Elementwise[] = {
    "abs",        "add",  "clamp",     "clamp_max", "clamp_min", "clone",
    "cpu",        "cuda", "detach",    "div",       "exp",       "log",
    "mul",        "neg",  "operator*", "operator+", "operator-", "operator/",
    "pin_memory", "pow",  "relu",      "rsqrt",     "sigmoid",   "softmax",
    "sqrt",       "sub",  "tanh",      "to",        "toType"};

/// Of the methods that work in place, those that change the shape.
constexpr StringRef Reshaping[] = {"as_strided_", "resize_as_", "set_",
                                   "squeeze_",    "t_",         "transpose_",
                                   "unsqueeze_"};

/// The name of the class or enumeration \p T, if it is PyTorch's.
static StringRef torchName(QualType T) {
  const TagDecl *Tag = T.isNull() ? nullptr : T->getAsTagDecl();
  if (!Tag || !Tag->getIdentifier())
    return {};
  const auto *Scope = dyn_cast<NamespaceDecl>(Tag->getDeclContext());
  return Scope && llvm::is_contained<StringRef>({"at", "c10", "caffe2"},
                                                Scope->getName())
             ? Tag->getName()
             : StringRef();
}

bool isTensor(QualType T) {
  return torchName(T) == "Tensor" || torchName(T) == "TensorBase";
}

static bool carriesType(QualType T) {
  return llvm::is_contained<StringRef>(
      {"ScalarType", "TensorOptions", "TypeMeta", "DeprecatedTypeProperties"},
      torchName(T));
}

static QualType objectType(const Expr *E) {
  return withoutPointer(E->getType());
}

static bool isSizeList(const Expr *E) {
  QualType T = objectType(E), Element = typeArgument(T, 0);
  return (torchName(T).ends_with("ArrayRef") ||
          className(T) == "initializer_list") &&
         !Element.isNull() && Element->isIntegerType() &&
         Element->getAs<BuiltinType>() &&
         Element->getAs<BuiltinType>()->getKind() == BuiltinType::Long;
}

/// The method's object, and then the arguments that are written.
static SmallVector<const Expr *> operandsOf(const ModelCall &C) {
  SmallVector<const Expr *> All;
  if (C.Object)
    All.push_back(C.Object);
  llvm::copy_if(C.Args, std::back_inserter(All),
                [](const Expr *Arg) { return !isa<CXXDefaultArgExpr>(Arg); });
  return All;
}

static NodeId operation(ModelCall &C, ir::TensorOperation What, Type Ty,
                        ArrayRef<NodeId> Operands) {
  return C.node(Op::Tensor, Ty, Operands,
                {.Attrs = {attr::tensorOperation(What)}});
}

static NodeId handleOf(ModelCall &C, const Expr *Tensor) {
  return C.S.save(C.F.load(pointerAt(C, C.F.object(Tensor), 0)));
}

/// The address and the length of a list of sizes.
static std::pair<NodeId, NodeId> listOf(ModelCall &C, const Expr *List) {
  NodeId Object = C.S.save(C.F.object(List));
  return {C.S.save(C.F.load(pointerAt(C, Object, 0))),
          C.S.save(C.F.load({LValue::Memory, C.B.offset(Object, WordBytes),
                             C.F.U.Context.LongTy, C.range()}))};
}

static LValue typeAt(ModelCall &C, NodeId Object) {
  return {LValue::Memory, Object, C.F.U.Context.SignedCharTy, C.range()};
}

/// The scalar type that \p E, a tensor or a carrier, has.
static NodeId scalarTypeOf(ModelCall &C, const Expr *E) {
  if (isTensor(objectType(E)))
    return operation(C, ScalarType, Type::I8, {handleOf(C, E)});
  return C.S.save(isAggregate(objectType(E))
                      ? C.F.load(typeAt(C, C.F.object(E)))
                      : C.F.value(E, Type::I8));
}

static NodeId orElse(ModelCall &C, NodeId Given, NodeId Default) {
  return C.B.branch(Type::I8,
                    C.B.binary(Op::Eq, Given, C.B.constant(Type::I8, NoType)),
                    Default, Given);
}

/// Ends the path unless \p Condition holds, as PyTorch throws.
static void require(ModelCall &C, NodeId Condition) {
  C.S.add(C.B.branch(Type::Void, C.B.negate(Condition),
                     C.node(Op::Exit, Type::Void), Nothing, C.F.loc(C.Whole)));
}

/// Where the call's value goes, even if it is returned by reference.
static NodeId resultOf(ModelCall &C) {
  return C.Result != Nothing ? C.Result : C.F.temporary(C.Whole->getType());
}

Modelled models::tensorHandle(ModelCall &C) {
  if (!sets(C) || C.Args.size() > 1 ||
      (!C.Args.empty() && !isTensor(C.typeOfArg(0))))
    return std::nullopt;
  NodeId Handle =
      C.Args.empty() ? C.B.constant(Type::Ptr, 0) : handleOf(C, C.Args[0]);
  NodeId Self = C.S.save(C.self().Node);
  C.S.add(C.F.store(pointerAt(C, Self, 0), Handle));
  return Self;
}

static NodeId elementBytes(ModelCall &C, NodeId Code) {
  // By c10::ScalarType. The others have four bytes.
  static constexpr std::pair<int8_t, int8_t> Sizes[] = {
      {0, 1},   {1, 1},  {2, 2},  {4, 8},  {5, 2},  {7, 8},  {9, 8},
      {10, 16}, {11, 1}, {15, 2}, {23, 1}, {24, 1}, {27, 2}, {29, 8}};
  Code = C.S.save(Code);
  NodeId Bytes = C.B.constant(Type::I64, 4);
  for (auto [Each, Size] : Sizes)
    Bytes = C.B.branch(Type::I64,
                       C.B.binary(Op::Eq, Code, C.B.constant(Type::I8, Each)),
                       C.B.constant(Type::I64, Size), Bytes);
  return Bytes;
}

/// Conversions, copies and comparisons of the classes that carry a type.
Modelled models::scalarType(ModelCall &C) {
  SmallVector<const Expr *> Operands = operandsOf(C), Typed;
  llvm::copy_if(Operands, std::back_inserter(Typed), [](const Expr *E) {
    return carriesType(objectType(E)) || isTensor(objectType(E));
  });
  StringRef Name = C.shortName();
  if ((Name == "operator==" || Name == "operator!=") && Typed.size() == 2 &&
      carriesType(objectType(Typed[0]))) {
    NodeId Left = scalarTypeOf(C, Typed[0]);
    return C.B.binary(Name == "operator==" ? Op::Eq : Op::Ne, Left,
                      scalarTypeOf(C, Typed[1]));
  }
  if (Typed.size() == 1 &&
      llvm::is_contained<StringRef>({"elementSize", "element_size", "itemsize"},
                                    Name))
    return elementBytes(C, scalarTypeOf(C, Typed[0]));

  // promoteTypes and the like compute another type; dtype<T>() names one.
  QualType Result = C.Whole->getType();
  bool IsConversion =
      isAggregate(Result) || isa<CXXConversionDecl>(C.Callee) ||
      llvm::is_contained<StringRef>({"scalar_type", "scalarType", "dtype",
                                     "toScalarType", "typeMetaToScalarType"},
                                    Name);
  if (!carriesType(Result) || !IsConversion || Name == "operator=" ||
      (C.Args.empty() && C.Callee->getPrimaryTemplate()) ||
      (Name == "dtype" && Typed.size() != Operands.size()))
    return std::nullopt;
  NodeId Code = Typed.empty() ? C.B.constant(Type::I8, NoType)
                              : scalarTypeOf(C, Typed.back());
  if (torchName(Result) != "TensorOptions" && !Typed.empty() &&
      torchName(objectType(Typed.back())) == "TensorOptions")
    Code = orElse(C, Code, C.B.constant(Type::I8, FloatType));
  if (!isAggregate(Result))
    return Code;
  NodeId To = resultOf(C);
  C.S.add(C.F.store(typeAt(C, To), Code));
  return To;
}

static Modelled packedAccessor(ModelCall &C, NodeId Handle) {
  LValue Accessor = {LValue::Memory, C.Result, C.Whole->getType(), C.range()};
  std::optional<LValue> Pointer = C.field(Accessor, "data_");
  std::optional<int64_t> Axes = integerArgument(Accessor.Ty, 1);
  if (!Pointer || !Axes)
    return std::nullopt;
  require(C, C.B.binary(Op::Eq, operation(C, Rank, Type::I64, {Handle}),
                        C.B.constant(Type::I64, *Axes)));
  C.S.add(C.F.store(*Pointer, operation(C, Data, Type::Ptr, {Handle})));
  for (auto [Field, What] :
       {std::pair("sizes_", Extent), std::pair("strides_", Stride)}) {
    std::optional<LValue> Array = C.field(Accessor, Field);
    if (!Array || !Array->Ty->isArrayType())
      return std::nullopt;
    QualType Index = C.F.U.Context.getBaseElementType(Array->Ty);
    for (int64_t Axis = 0; Axis < *Axes; ++Axis)
      C.S.add(C.F.store({LValue::Memory,
                         C.B.offset(Array->Node, Axis * C.F.U.sizeOf(Index)),
                         Index, C.range()},
                        operation(C, What, Type::I64,
                                  {Handle, C.B.constant(Type::I64, Axis)})));
  }
  return Nothing;
}

Modelled models::tensorQuery(ModelCall &C) {
  SmallVector<const Expr *> Operands = operandsOf(C);
  if (Operands.empty() || !isTensor(objectType(Operands[0])))
    return std::nullopt;
  StringRef Name = C.shortName();
  NodeId Handle = handleOf(C, Operands[0]);
  auto Ask = [&](ir::TensorOperation What, Type Ty = Type::I64) {
    return operation(C, What, Ty, {Handle});
  };
  if (Operands.size() == 2 && Operands[1]->getType()->isIntegerType() &&
      (Name == "size" || Name == "stride"))
    return operation(C, Name == "size" ? Extent : Stride, Type::I64,
                     {Handle, C.F.value(Operands[1], Type::I64)});
  if (Operands.size() == 2 && Name == "is_same_size") {
    NodeId Other = handleOf(C, Operands[1]);
    return operation(C, SameSizes, Type::Bool,
                     {Ask(Sizes, Type::Ptr), Ask(Rank),
                      operation(C, Sizes, Type::Ptr, {Other}),
                      operation(C, Rank, Type::I64, {Other})});
  }
  if (Operands.size() > 1)
    return std::nullopt;
  if (Name == "dim" || Name == "ndimension")
    return Ask(Rank);
  if (Name == "numel")
    return Ask(Count);
  if (Name == "nbytes")
    return C.B.binary(Op::Mul, Ask(Count),
                      elementBytes(C, Ask(ScalarType, Type::I8)));
  if (Name == "defined")
    return C.B.cast(Type::Bool, Handle);
  if (Name == "is_contiguous")
    return Ask(IsContiguous, Type::Bool);
  if (Name.ends_with("data_ptr") ||
      (Name == "data" && C.Whole->getType()->isPointerType()))
    return Ask(Data, Type::Ptr);
  if (Name == "item" && C.Whole->getType()->isArithmeticType())
    return C.F.load(
        {LValue::Memory, Ask(Data, Type::Ptr), C.Whole->getType(), C.range()});
  if (Name == "sizes") {
    C.S.add(C.F.store(pointerAt(C, C.Result, 0), Ask(Sizes, Type::Ptr)));
    return C.F.store({LValue::Memory, C.B.offset(C.Result, WordBytes),
                      C.F.U.Context.LongTy, C.range()},
                     Ask(Rank));
  }
  return Name.contains("accessor") ? packedAccessor(C, Handle) : std::nullopt;
}

/// The handle of the tensor that the call gives, if its shape can be told.
static std::optional<NodeId> resultHandle(ModelCall &C) {
  SmallVector<NodeId, 2> Tensors;
  SmallVector<std::pair<NodeId, NodeId>, 2> Lists;
  std::optional<NodeId> Given;
  for (const Expr *E : operandsOf(C)) {
    if (isTensor(objectType(E)))
      Tensors.push_back(handleOf(C, E));
    else if (isSizeList(E))
      Lists.push_back(listOf(C, E));
    else if (carriesType(E->getType()))
      Given = scalarTypeOf(C, E);
    else if (carriesType(typeArgument(E->getType(), 0)))
      Given = C.S.save(C.F.opaque(Type::I8, "optional type", {}));
    else
      C.S.add(C.F.discard(E));
  }
  auto TypeOf = [&](NodeId Handle) {
    return operation(C, ScalarType, Type::I8, {Handle});
  };
  NodeId Code =
      Tensors.empty() ? C.B.constant(Type::I8, FloatType) : TypeOf(Tensors[0]);
  if (Given)
    Code = orElse(C, *Given, Code);

  StringRef Name = C.shortName();
  if (llvm::is_contained(Factories, Name) && Lists.size() == 1)
    return operation(C, Make, Type::Ptr,
                     {Tensors.empty() ? C.B.constant(Type::Ptr, 0) : Tensors[0],
                      Code, Lists[0].first, Lists[0].second});
  if (Tensors.size() == 2 && Name == "type_as")
    return operation(C, Like, Type::Ptr, {Tensors[0], TypeOf(Tensors[1])});
  if (Tensors.size() == 2 && Name.ends_with("_as"))
    return operation(C, Like, Type::Ptr, {Tensors[1], Code});
  if (Tensors.size() == 1 && Name == "contiguous")
    return operation(C, Contiguous, Type::Ptr, {Tensors[0], Code});
  bool IsInPlace = Name.ends_with("_") && !llvm::is_contained(Reshaping, Name);
  if ((!Tensors.empty() && IsInPlace) ||
      (Tensors.size() == 1 &&
       (Name.ends_with("_like") || llvm::is_contained(Elementwise, Name))))
    return operation(C, Like, Type::Ptr, {Tensors[0], Code});
  return std::nullopt;
}

Modelled models::tensorResult(ModelCall &C) {
  if (!isTensor(C.Whole->getType()) || constructs(C))
    return std::nullopt;
  std::optional<NodeId> Handle = resultHandle(C);
  NodeId Made = C.S.save(
      Handle ? *Handle
             : C.F.unmodelled(Type::Ptr, "a tensor", ir::NoEffects, C.range()));
  StringRef Name = C.shortName();
  if (C.Object && C.Object->isLValue() &&
      !C.Object->HasSideEffects(C.F.U.Context) &&
      (Name == "resize_" || llvm::is_contained(Reshaping, Name)))
    C.S.add(C.F.store(pointerAt(C, C.self().Node, 0), Made));
  NodeId To = resultOf(C);
  C.S.add(C.F.store(pointerAt(C, To, 0), Made));
  return To;
}

/// Devices, layouts and flags, which a launcher checks before it goes on.
Modelled models::tensorTrait(ModelCall &C) {
  QualType Result = C.Whole->getType();
  SmallVector<const Expr *> Operands = operandsOf(C);
  bool IsTrait = Result->isBooleanType() || Result->isEnumeralType() ||
                 torchName(Result) == "Device" ||
                 C.shortName() == "get_device" || C.shortName() == "index";
  if (!IsTrait || isTensor(Result) || C.Whole->isGLValue() || constructs(C) ||
      Operands.empty() || Operands.size() > 2)
    return std::nullopt;
  SmallVector<NodeId, 2> Subjects;
  for (const Expr *E : Operands) {
    QualType T = objectType(E);
    if (isTensor(T) && Subjects.empty())
      Subjects.push_back(handleOf(C, E));
    else if (torchName(T) == "Device" ||
             torchName(T) == "DeprecatedTypeProperties")
      Subjects.push_back(C.F.load(typeAt(C, C.F.object(E))));
    else if (T->isEnumeralType() && !Subjects.empty())
      Subjects.push_back(C.F.value(E));
    else
      return std::nullopt;
  }
  NodeId Answer = C.node(
      Op::Tensor, isAggregate(Result) ? Type::I8 : C.resultType(), Subjects,
      {.Attrs = {attr::tensorOperation(Trait)},
       .Text = C.F.U.Sources.intern(C.shortName())});
  return isAggregate(Result) ? C.F.store(typeAt(C, C.Result), Answer) : Answer;
}

/// The other methods of ArrayRef are run as they are written.
Modelled models::sizeList(ModelCall &C) {
  SmallVector<const Expr *> Operands = operandsOf(C);
  StringRef Name = C.shortName();
  bool Compares = llvm::is_contained<StringRef>(
                      {"equals", "operator==", "operator!="}, Name) &&
                  Operands.size() == 2 && isSizeList(Operands[1]);
  if ((!Compares &&
       !llvm::is_contained<StringRef>({"operator[]", "at", "back"}, Name)) ||
      !isSizeList(Operands[0]))
    return std::nullopt;
  auto [Address, Length] = listOf(C, Operands[0]);
  if (Compares) {
    auto [OtherAddress, OtherLength] = listOf(C, Operands[1]);
    NodeId Same = operation(C, SameSizes, Type::Bool,
                            {Address, Length, OtherAddress, OtherLength});
    return Name == "operator!=" ? C.B.negate(Same) : Same;
  }
  C.YieldsReferent = true;
  return operation(C, Element, Type::I64,
                   {Address, Name == "back"
                                 ? C.B.binary(Op::Sub, Length, C.B.u32(1))
                                 : C.arg(0, Type::I64)});
}

Modelled models::cachedProperties(ModelCall &C) {
  if (!C.Whole->getType()->isPointerType())
    return std::nullopt;
  NodeId Properties = C.S.save(C.node(Op::Allocate, Type::Ptr));
  describeDevice(C, {LValue::Memory, Properties,
                     C.Whole->getType()->getPointeeType(), C.range()});
  return Properties;
}

Modelled models::warpThreads(ModelCall &C) {
  return C.B.constant(Type::I32, WarpThreads);
}

Modelled models::checkStatus(ModelCall &C) {
  require(C, C.B.negate(C.arg(0)));
  return Nothing;
}

/// TORCH_CHECK_EQ and its kin fail by logging a fatal message.
Modelled models::logMessage(ModelCall &C) {
  constexpr int64_t FatalSeverity = 3;
  if (C.B.integer(C.arg(2)) != FatalSeverity)
    return std::nullopt;
  return C.node(Op::Exit, Type::Void);
}

} // namespace smemlint::lowering
