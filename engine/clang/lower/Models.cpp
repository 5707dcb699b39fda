// Finds the model for a function, and decides which library bodies are run.

#include "engine/clang/lower/Models.h"
#include "engine/clang/lower/KnownNames.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace smemlint::lowering {

constexpr Model Table[] = {
#define MODEL(Handler, Variant, MinArgs, Names)                                \
  {models::Handler, static_cast<int>(Variant), MinArgs, Names},
#include "engine/clang/lower/Models.def"
};

/// The library code that host code goes into besides HostAlgorithms: things
/// that act like values, and simple algorithms. They are in the files whose
/// bodies LibraryBodies.cpp keeps.
constexpr StringRef HostValues =
    "min max minmax swap exchange gcd lcm get tie apply invoke ref cref "
    "begin end size data bit_* has_single_bit make_* forward_as_tuple "
    "array::* __array_traits::* pair::* __pair_* tuple::* _Tuple_impl::* "
    "_Head_base::* __get_helper __invoke* __apply_impl initializer_list::* "
    "integral_constant::* numeric_limits::* optional::* _Optional_* "
    "reference_wrapper::* dim3::* cuda::ceil_div cuda::round_* "
    "cub::DivideAndRoundUp __exchange __gnu_cxx::__normal_iterator::* "
    "__gnu_cxx::operator* __gnu_cxx::__ops::* __iterator_category next prev "
    "distance __distance advance __advance __find_if __count_if lower_bound "
    "__lower_bound accumulate "
    "iota partial_sum plus::* multiplies::* less::* greater::* "
    "variant::* __detail::__variant::* visit __do_visit get_if "
    "holds_alternative "
    "_Construct construct_at __gnu_cxx::__aligned_membuf::* "
    "c10::ArrayRef::* c10::HeaderOnlyArrayRef::* c10::irange "
    "c10::integer_range::* c10::detail::integer_iterator::* "
    "c10::multiply_integers at::ceil_div at::round_* at::cuda::ATenCeilDiv";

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

bool isWarpCollective(StringRef Name) { return Name.starts_with("cub::Warp"); }

bool entersLibraryBody(const FunctionDecl *Callee, StringRef Name,
                       Side Caller) {
  if (isLambdaCallOperator(Callee) || matchesAny(HostValues, Name) ||
      llvm::is_contained(HostAlgorithms, Name))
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

} // namespace smemlint::lowering
