#include "checks/lower/Models.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace smemlint::lowering {

constexpr Model Table[] = {
#define MODEL(Handler, Variant, MinArgs, Names)                                \
  {models::Handler, static_cast<int>(Variant), MinArgs, Names},
#include "checks/lower/Models.def"
};

/// The library code that host code goes into: things that act like values, and
/// simple algorithms. LibraryBodies.cpp keeps their bodies.
constexpr StringRef HostValues =
    "min max clamp minmax swap exchange gcd lcm get tie apply invoke ref cref "
    "begin end size data bit_* has_single_bit make_* forward_as_tuple "
    "array::* __array_traits::* pair::* __pair_* tuple::* _Tuple_impl::* "
    "_Head_base::* __get_helper __invoke* __apply_impl initializer_list::* "
    "integral_constant::* numeric_limits::* optional::* _Optional_* "
    "reference_wrapper::* dim3::* cuda::ceil_div cuda::round_* "
    "cub::DivideAndRoundUp __exchange __gnu_cxx::__normal_iterator::* "
    "__gnu_cxx::operator* __gnu_cxx::__ops::* __iterator_category next prev "
    "distance __distance advance __advance for_each find find_if __find_if "
    "find_if_not __find_if_not any_of all_of none_of count count_if __count_if "
    "min_element __min_element max_element __max_element lower_bound "
    "__lower_bound accumulate "
    "iota partial_sum plus::* multiplies::* less::* greater::*";

/// Library code that never runs on a device, even where Clang would allow it.
constexpr StringRef HostOnly =
    "vector::* basic_* unique_ptr::* allocator* __gnu_cxx::* chrono::*";

static bool matchesAny(StringRef Patterns, StringRef Name) {
  for (StringRef Pattern : llvm::split(Patterns, ' ')) {
    auto [Prefix, Suffix] = Pattern.split('*');
    StringRef Rest = Name;
    if (Prefix.size() == Pattern.size()
            ? Name == Pattern
            : Rest.consume_front(Prefix) && Rest.ends_with(Suffix))
      return true;
  }
  return false;
}

std::string modelName(const FunctionDecl *FD) {
  std::string Name = FD->getNameAsString();
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(FD))
    Name = Constructor->getParent()->getName();
  for (const DeclContext *DC = FD->getDeclContext(); DC; DC = DC->getParent())
    if (const auto *Scope = dyn_cast<NamedDecl>(DC);
        Scope && Scope->getIdentifier() && !DC->isInlineNamespace() &&
        Scope->getName() != "__v1")
      Name.insert(0, (Scope->getName() + "::").str());
  StringRef Short = Name;
  for (StringRef Prefix : {"cuda::std::", "std::", "__builtin_"})
    Short.consume_front(Prefix);
  return Short.str();
}

SmallVector<const Model *, 2> findModels(StringRef Name) {
  SmallVector<const Model *, 2> Rows;
  for (const Model &Row : Table)
    if (matchesAny(Row.Names, Name))
      Rows.push_back(&Row);
  return Rows;
}

bool entersLibraryBody(const FunctionDecl *Callee, StringRef Name,
                       Side Caller) {
  if (isLambdaCallOperator(Callee) || matchesAny(HostValues, Name))
    return true;
  return Caller != Side::Host && sideOf(Callee) != Side::Host &&
         !matchesAny(HostOnly, Name);
}

const TemplateArgument *templateArgument(QualType T, unsigned I) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      T->getAsCXXRecordDecl());
  return Class && I < Class->getTemplateArgs().size()
             ? &Class->getTemplateArgs()[I]
             : nullptr;
}

QualType typeArgument(QualType T, unsigned I) {
  const TemplateArgument *Arg = templateArgument(T, I);
  return Arg && Arg->getKind() == TemplateArgument::Type ? Arg->getAsType()
                                                         : QualType();
}

std::optional<int64_t> integerArgument(QualType T, unsigned I) {
  const TemplateArgument *Arg = templateArgument(T, I);
  if (!Arg || Arg->getKind() != TemplateArgument::Integral)
    return std::nullopt;
  return Arg->getAsIntegral().tryExtValue();
}

Type ModelCall::bitsType(QualType T) const {
  if (!isAggregate(T))
    return F.U.typeOf(T);
  for (Type Ty : {Type::U8, Type::U16, Type::U32, Type::U64})
    if (ir::sizeInBytes(Ty) == F.U.sizeOf(T))
      return Ty;
  return Type::Void;
}

Place ModelCall::pointee(unsigned I) {
  QualType T = typeOfArg(I)->getPointeeType();
  return {Place::Memory, arg(I, Type::Ptr), T.isNull() ? F.U.Context.CharTy : T,
          Args[I]->getSourceRange()};
}

Place ModelCall::self() {
  if (!Object)
    return {Place::Memory, Result, Whole->getType(), range()};
  QualType T = Object->getType();
  return {Place::Memory, F.object(Object),
          T->isPointerType() ? T->getPointeeType() : T,
          Object->getSourceRange()};
}

std::optional<Place> ModelCall::field(const Place &Object, StringRef Field) {
  if (const RecordDecl *RD = Object.Ty->getAsRecordDecl(); F.U.layoutOf(RD))
    for (const FieldDecl *Candidate : RD->getDefinition()->fields())
      if (Candidate->getName() == Field)
        return F.member(Object, Candidate);
  return std::nullopt;
}

static Fields accessFields(UnitLowering &U, const Place &P, uint16_t Flags) {
  if (P.Ty.isVolatileQualified())
    Flags |= ir::Volatile;
  if (U.alignOf(P.Ty) < U.sizeOf(P.Ty))
    Flags |= ir::Unaligned;
  return {
      .Aux = Flags, .Loc = U.Sources.locate(P.Range), .Text = U.spell(P.Ty)};
}

NodeId ModelCall::read(const Place &P) {
  if (!isAggregate(P.Ty))
    return F.load(P);
  if (Type Ty = bitsType(P.Ty); Ty != Type::Void)
    return B.node(Op::Load, Ty, {P.Node}, accessFields(F.U, P, 0));
  Place Copy{Place::Memory, F.temporary(P.Ty), P.Ty};
  return B.sequence({F.copy(Copy, P, P.Range)},
                    B.get(Type::U64, B.newRegister()));
}

NodeId ModelCall::bits(unsigned I) {
  if (!isAggregate(typeOfArg(I)))
    return arg(I);
  // A copy that is made only to be passed on is read at its source.
  const Expr *Source = unwrap(Args[I]);
  if (const auto *Copy = dyn_cast<CXXConstructExpr>(Source);
      Copy && Copy->getConstructor()->isCopyOrMoveConstructor())
    Source = Copy->getArg(0);
  return read(F.place(Source));
}

NodeId ModelCall::write(const Place &P, NodeId Bits, uint16_t Flags) {
  if (!isAggregate(P.Ty))
    return F.store(P, Bits, Flags);
  if (Type Ty = bitsType(P.Ty); Ty != Type::Void)
    return B.node(Op::Store, Ty, {P.Node, B.cast(Ty, Bits)},
                  accessFields(F.U, P, Flags));
  return B.sequence({Bits, F.forget(P.Node, F.U.sizeOf(P.Ty), P.Range)});
}

NodeId ModelCall::yield(NodeId Bits) {
  if (Result == Nothing)
    return Bits;
  return write({Place::Memory, Result, Whole->getType(), range()}, Bits);
}

void ModelCall::discardArgs(unsigned First) {
  for (const Expr *Arg : Args.drop_front(std::min<size_t>(First, Args.size())))
    if (!isa<CXXDefaultArgExpr>(Arg))
      S.add(F.discard(Arg));
}

NodeId ModelCall::node(Op Kind, Type Ty, ArrayRef<NodeId> Operands,
                       Fields With) {
  With.Loc = F.loc(Whole);
  return B.node(Kind, Ty, Operands, With);
}

} // namespace smemlint::lowering
