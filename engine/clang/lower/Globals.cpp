// Describes variables with static storage, and their initial values.

#include "engine/clang/lower/Models.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace smemlint::lowering {

/// A larger table starts unknown: it is data, and would only slow the cache.
constexpr size_t MaxInitialValues = 4096;

static ir::Space spaceOf(const VarDecl *VD) {
  if (VD->hasAttr<CUDASharedAttr>())
    return VD->hasExternalStorage() ? ir::Space::DynamicShared
                                    : ir::Space::StaticShared;
  auto IsWritten = [](const Attr *A) { return A && !A->isImplicit(); };
  const auto *Owner =
      dyn_cast_or_null<FunctionDecl>(VD->getParentFunctionOrMethod());
  if (IsWritten(VD->getAttr<CUDADeviceAttr>()) ||
      IsWritten(VD->getAttr<CUDAConstantAttr>()) ||
      (Owner && sideOf(Owner) == Side::Device))
    return ir::Space::Device;
  return ir::Space::Host;
}

const APValue *UnitLowering::initialValue(const VarDecl *VD) const {
  const VarDecl *Definition = nullptr;
  const Expr *Init = VD->getAnyInitializer(Definition);
  if (!Init || Init->isValueDependent() || Init->containsErrors() ||
      Definition->isInvalidDecl() || isa<ParmVarDecl>(VD) ||
      sizeOf(Definition->getType()) > MaxInitialValues * sizeof(double))
    return nullptr;
  return Definition->evaluateValue();
}

std::optional<ir::InitialValue> UnitLowering::scalarValue(const APValue &Value,
                                                          QualType T) {
  ir::InitialValue Result{.Ty = typeOf(T)};
  if (Value.isInt() && Value.getInt().getBitWidth() <= 64) {
    Result.Value = ir::normalize(
        Result.Ty, Value.getInt().extend(65).trunc(64).getZExtValue());
    return Result;
  }
  if (Value.isFloat() && ir::isFloat(Result.Ty)) {
    llvm::APFloat Real = Value.getFloat();
    bool Inexact = false;
    Real.convert(Result.Ty == Type::F32 ? llvm::APFloat::IEEEsingle()
                                        : llvm::APFloat::IEEEdouble(),
                 llvm::APFloat::rmNearestTiesToEven, &Inexact);
    Result.Value = Real.bitcastToAPInt().getZExtValue();
    return Result;
  }
  if (!Value.isLValue() || !Value.getLValueOffset().isZero())
    return std::nullopt;
  if (!Value.getLValueBase())
    return Result;
  const auto *Base = Value.getLValueBase().dyn_cast<const ValueDecl *>();
  if (const auto *FD = dyn_cast_or_null<FunctionDecl>(Base)) {
    Result.Kind = Op::Function;
    // std::visit calls through a table of the library's own functions.
    Result.Value =
        function(FD, sideOf(FD) == Side::Device ||
                         entersLibraryBody(FD, callee(FD).Name, Side::Host));
    return Result;
  }
  const auto *VD = dyn_cast_or_null<VarDecl>(Base);
  if (!VD || !VD->hasGlobalStorage())
    return std::nullopt;
  Result.Kind = Op::Global;
  Result.Value = global(VD);
  return Result;
}

bool UnitLowering::flatten(const APValue &Value, QualType T, uint64_t Offset,
                           std::vector<ir::InitialValue> &Out) {
  if (Out.size() > MaxInitialValues)
    return false;
  if (Value.isArray()) {
    QualType Element = Context.getAsArrayType(T)->getElementType();
    for (unsigned I = 0; I < Value.getArraySize(); ++I)
      if (!flatten(I < Value.getArrayInitializedElts()
                       ? Value.getArrayInitializedElt(I)
                       : Value.getArrayFiller(),
                   Element, Offset + I * sizeOf(Element), Out))
        return false;
    return true;
  }
  if (Value.isUnion())
    return !Value.getUnionField() ||
           flatten(Value.getUnionValue(), Value.getUnionField()->getType(),
                   Offset, Out);
  if (!Value.isStruct()) {
    std::optional<ir::InitialValue> Scalar = scalarValue(Value, T);
    if (Scalar && (Scalar->Kind != Op::Const || Scalar->Value)) {
      Scalar->OffsetBytes = Offset;
      Out.push_back(*Scalar);
    }
    return Scalar.has_value();
  }

  const CXXRecordDecl *RD = T->getAsCXXRecordDecl();
  const ASTRecordLayout *Layout = layoutOf(RD);
  if (!Layout || RD->getNumVBases())
    return false;
  for (auto [I, Base] : llvm::enumerate(RD->bases())) {
    CharUnits At =
        Layout->getBaseClassOffset(Base.getType()->getAsCXXRecordDecl());
    if (!flatten(Value.getStructBase(I), Base.getType(),
                 Offset + At.getQuantity(), Out))
      return false;
  }
  return llvm::all_of(RD->fields(), [&](const FieldDecl *Field) {
    unsigned I = Field->getFieldIndex();
    return !Field->isBitField() &&
           flatten(Value.getStructField(I), Field->getType(),
                   Offset + Layout->getFieldOffset(I) / 8, Out);
  });
}

void UnitLowering::describeInitial(const VarDecl *VD, uint32_t Index) {
  const ir::Global &G = Unit.Globals[Index];
  // Other blocks, earlier launches and cudaMemcpyToSymbol change the rest.
  if (G.Where != ir::Space::Host &&
      (G.Where != ir::Space::Device || !G.IsConstant))
    return;
  const Expr *Init = VD->getAnyInitializer();
  const auto *Construct = dyn_cast_or_null<CXXConstructExpr>(Init);
  std::vector<ir::InitialValue> Initial;
  if (!Init || (Construct && !Construct->getNumArgs() &&
                Construct->getConstructor()->isTrivial())) {
    if (!G.IsDefined || G.Where == ir::Space::Device || VD->isInvalidDecl())
      return;
  } else if (const APValue *Value = initialValue(VD);
             !Value || !flatten(*Value, VD->getType(), 0, Initial)) {
    return;
  }
  // Flattening may have added globals, and so moved G.
  Unit.Globals[Index].HasInitial = true;
  Unit.Globals[Index].Initial = std::move(Initial);
}

uint32_t UnitLowering::global(const VarDecl *VD) {
  ir::Global G;
  G.Where = spaceOf(VD);
  bool IsDynamic = G.Where == ir::Space::DynamicShared;
  auto [It, IsNew] = Globals.try_emplace(
      IsDynamic ? VD : VD->getCanonicalDecl(), Unit.Globals.size());
  uint32_t Index = It->second;
  if (!IsNew)
    return Index;
  const VarDecl *Definition = IsDynamic ? VD : VD->getDefinition();
  if (Definition)
    VD = Definition;

  G.Symbol = symbol(VD);
  G.Name = nameOf(VD);
  G.Loc = Sources.locate(VD->getLocation());
  G.IsExported = !IsDynamic && VD->isExternallyVisible();
  G.IsDefined = Definition;
  if (const auto *Owner =
          dyn_cast_or_null<FunctionDecl>(VD->getParentFunctionOrMethod())) {
    G.IsSingleton =
        G.Where == ir::Space::Host && allowsWriting(Owner->getReturnType());
    G.IsFunctionStatic = !G.IsSingleton;
  }
  const auto *Constant = VD->getAttr<CUDAConstantAttr>();
  G.InConstantMemory = Constant && !Constant->isImplicit();
  G.SizeBytes = IsDynamic ? 0 : sizeOf(VD->getType());
  QualType Element = VD->getType();
  while (const ArrayType *Array = Context.getAsArrayType(Element)) {
    const auto *Sized = dyn_cast<ConstantArrayType>(Array);
    G.Extents.push_back(Sized ? Sized->getZExtSize() : 0);
    Element = Array->getElementType();
  }
  G.IsConstant = Element.isConstQualified();
  G.ElementType = spell(Element);
  if (uint64_t Bytes = sizeOf(Element)) {
    G.ElementBytes = Bytes;
    G.AlignBytes = std::max<uint32_t>(
        {alignOf(Element), alignOf(VD->getType()), VD->getMaxAlignment() / 8});
  }
  if (G.Where == ir::Space::Device && !G.IsConstant)
    G.Members = Members.of(VD->getType());
  Unit.Globals.push_back(std::move(G));
  describeInitial(VD, Index);
  return Index;
}

uint32_t UnitLowering::functionTable(
    const CXXRecordDecl *Class,
    const std::map<uint64_t, const FunctionDecl *> &Methods) {
  auto [It, IsNew] =
      Globals.try_emplace(Class->getCanonicalDecl(), Unit.Globals.size());
  if (!IsNew)
    return It->second;
  ir::Global Table = {.Name = nameOf(Class),
                      .IsDefined = true,
                      .IsConstant = true,
                      .HasInitial = true};
  for (auto [Offset, Method] : Methods)
    Table.Initial.push_back(
        {Offset, Type::Ptr, Op::Function, function(Method)});
  Unit.Globals.push_back(std::move(Table));
  return It->second;
}

uint32_t UnitLowering::onceFlag(const VarDecl *VD) {
  const ir::Global Guarded = Unit.Globals[global(VD)];
  auto [It, IsNew] = OnceFlags.try_emplace(VD, Unit.Globals.size());
  if (IsNew)
    Unit.Globals.push_back(
        {.Symbol = Sources.intern(Unit.Strings[Guarded.Symbol] + ".once"),
         .Name = Sources.intern(Unit.Strings[Guarded.Name] + ".once"),
         .Loc = Guarded.Loc,
         .IsExported = Guarded.IsExported,
         .IsDefined = true,
         .IsFunctionStatic = Guarded.IsFunctionStatic,
         .IsSingleton = Guarded.IsSingleton,
         .SizeBytes = 1,
         .ElementType = spell(Context.BoolTy),
         .HasInitial = true});
  return It->second;
}

} // namespace smemlint::lowering
