// Recovers what it can of expressions and declarations that have errors.

#include "engine/clang/lower/FunctionLowering.h"
#include "engine/clang/lower/TokenSurvey.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace smemlint::lowering {

/// The callee's name and the arguments of a call that did not resolve.
static std::pair<StringRef, SmallVector<const Expr *>>
unresolvedCall(const Expr *E) {
  SmallVector<const Expr *> Parts;
  if (isa<RecoveryExpr, CallExpr>(E))
    for (const Stmt *Child : E->children())
      Parts.push_back(cast_or_null<Expr>(Child));
  const auto *Callee = Parts.empty()
                           ? nullptr
                           : dyn_cast_or_null<UnresolvedLookupExpr>(Parts[0]);
  if (!Callee || !Callee->getName().isIdentifier())
    return {};
  Parts.erase(Parts.begin());
  return {Callee->getName().getAsIdentifierInfo()->getName(), Parts};
}

std::optional<NodeId> FunctionLowering::brokenQuery(StringRef Text,
                                                    SourceRange Range) {
  // `tensor.size(0)`, `tensor.sizes()[1]`: a name, and then no variables.
  SmallVector<Word> Words = tokenize(Text, U.Context.getLangOpts());
  if (Runs != Side::Host || Words.size() < 3 ||
      Words[0].Kind != tok::raw_identifier ||
      !llvm::is_contained({tok::period, tok::arrow}, Words[1].Kind))
    return std::nullopt;
  std::string Key = Words[0].Text.str();
  for (auto [Previous, W] : llvm::zip(Words, llvm::drop_begin(Words))) {
    bool IsMember = Previous.Kind == tok::period || Previous.Kind == tok::arrow;
    bool IsNegative = W.Kind == tok::minus && Previous.Kind == tok::l_paren;
    if (!IsMember && !IsNegative &&
        !llvm::is_contained({tok::period, tok::arrow, tok::l_paren,
                             tok::r_paren, tok::l_square, tok::r_square,
                             tok::numeric_constant},
                            W.Kind))
      return std::nullopt;
    Key += W.Text;
  }
  bool IsComputed = false;
  for (const auto &[D, P] : Variables) {
    if (!D->getIdentifier() || D->getName() != Words[0].Text)
      continue;
    // A valid object's failed method may well have changed it.
    if (!D->isInvalidDecl() && isAggregate(P.Ty.getNonReferenceType()))
      return std::nullopt;
    IsComputed = !isa<ParmVarDecl>(D);
  }
  auto [It, IsNew] = Queries.try_emplace(Key);
  if (IsNew)
    It->second = Prologue.save(
        IsComputed ? unmodelled(Type::I64, Key, ir::NoEffects, Range)
                   : input(Type::I64, Key, Range));
  return It->second;
}

std::optional<NodeId> FunctionLowering::brokenGuard(const Expr *E) {
  auto [Name, Args] = unresolvedCall(E);
  if (Args.empty() || !Args[0] ||
      !llvm::is_contained<StringRef>({"TORCH_CHECK", "TORCH_INTERNAL_ASSERT",
                                      "TORCH_CHECK_VALUE", "STD_TORCH_CHECK",
                                      "AT_ASSERT", "AT_ASSERTM", "AT_CHECK"},
                                     Name))
    return std::nullopt;
  return B.branch(Type::Void, B.negate(value(Args[0])),
                  B.node(Op::Exit, Type::Void, {}, {.Loc = loc(E)}), Nothing,
                  loc(Args[0]));
}

std::optional<NodeId> FunctionLowering::brokenDimensions(const LValue &To,
                                                         const Expr *E) {
  if (className(To.Ty) != "dim3")
    return std::nullopt;
  SmallVector<const Expr *, 3> Axes;
  if (isa<ParenListExpr, InitListExpr, CXXUnresolvedConstructExpr>(E))
    for (const Stmt *Child : E->children())
      Axes.push_back(cast<Expr>(Child));
  else if (isa<BinaryOperator>(E) ||
           (isa<RecoveryExpr>(E) &&
            U.Sources.text(E->getSourceRange()).find_first_of("(,{") ==
                StringRef::npos))
    Axes.push_back(E);
  if (Axes.empty() || llvm::any_of(Axes, [](const Expr *Axis) {
        return isAggregate(Axis->getType());
      }))
    return std::nullopt;
  Steps S(B);
  for (size_t I = 0; I < 3; ++I)
    S.add(store({LValue::Memory, B.offset(To.Node, 4 * I),
                 U.Context.UnsignedIntTy, To.Range},
                I < Axes.size() ? value(Axes[I]) : B.u32(1)));
  return S.finish();
}

NodeId FunctionLowering::broken(const Expr *E) {
  SourceRange Range = E->getSourceRange();
  if (std::optional<NodeId> Guard = brokenGuard(E))
    return *Guard;
  SmallVector<const Expr *> Parts;
  for (const Stmt *Child : E->children())
    if (const auto *Part = dyn_cast_or_null<Expr>(Child))
      Parts.push_back(Part);
  if (const auto *Ref = dyn_cast<DeclRefExpr>(Parts.size() == 1 ? Parts[0] : E);
      Ref && Ref->getSourceRange() == Range && !isAggregate(Ref->getType()))
    return load(variable(Ref->getDecl(), Ref));
  // `int n = broken` wraps the initialiser once more; so does a cast.
  if (Parts.size() == 1 && Parts[0]->isTypeDependent() &&
      (Parts[0]->getSourceRange() == Range || isa<CastExpr>(E)))
    return value(Parts[0]);
  StringRef Text = U.Sources.text(Range);
  // Of a use of a broken variable, Clang may keep only the place.
  for (const auto &[D, P] : llvm::reverse(Variables))
    if (D->getIdentifier() && D->getName() == Text &&
        !isAggregate(P.Ty.getNonReferenceType()))
      return load(variable(D, E));
  if (std::optional<NodeId> Query = brokenQuery(Text, Range))
    return *Query;

  Steps S(B);
  for (const Expr *Part : Parts) {
    const Expr *Inner = unwrap(Part);
    const auto *Lambda = dyn_cast<LambdaExpr>(Inner);
    if (Lambda && unresolvedCall(E).first.contains("DISPATCH") &&
        takesNothing(Lambda->getLambdaClass()))
      S.add(invoke(Lambda));
    else if (Lambda)
      S.add(escapeLambda(Inner));
    else if (!isa<InitListExpr, ParenListExpr>(Inner) &&
             !Inner->isTypeDependent() && !Inner->hasPlaceholderType())
      S.add(discard(Inner));
  }
  Type Ty = isAggregate(E->getType()) ? Type::Void : U.typeOf(E->getType());
  // The text of a macro's use says little about what its body does.
  bool IsHidden = Runs != Side::Host && Range.getBegin().isMacroID();
  // An element of a broken array may be the target of an assignment around it.
  ir::UnknownEffects Effects =
      IsHidden ? ir::MayStoreAnywhere | ir::MayBeBarrier
      : Runs != Side::Host && Text.contains('[') ? ir::MayStoreAnywhere
                                                 : ir::NoEffects;
  return S.finish(lostText(Text, Ty, Range, Effects));
}

NodeId FunctionLowering::brokenDeclaration(const VarDecl *VD,
                                           SourceRange Statement) {
  // To Clang, `unknown::function(x);` declares x.
  StringRef Head = U.Sources.text({Statement.getBegin(), VD->getLocation()});
  if (VD->getIdentifier() &&
      Head.drop_back(std::min(Head.size(), VD->getName().size()))
          .rtrim()
          .ends_with("("))
    return lostText(U.Sources.text(Statement), Type::Void, Statement);
  StringRef Text = U.Sources.text({VD->getLocation(), Statement.getEnd()});
  Text = Text.drop_while([](char C) { return !StringRef("=({").contains(C); });
  Text.consume_front("=");
  Text = Text.trim(" \t\r\n;");
  if (VD->hasAttr<CUDASharedAttr>() || isAggregate(VD->getType()))
    return lostText(Text, Type::Void, Statement);

  LValue P{LValue::Register, B.get(Type::I64, B.newRegister()),
           U.Context.LongLongTy, VD->getLocation(), VD};
  if (InMemory.contains(VD))
    P = {LValue::Memory, temporary(P.Ty), P.Ty, P.Range, VD};
  NodeId Value = Nothing;
  if (std::optional<NodeId> Query = brokenQuery(Text, Statement))
    Value = *Query;
  else if (VD->getInit() && !isAggregate(VD->getInit()->getType()))
    Value = value(VD->getInit());
  else
    Value = lostText(Text, Type::I64, Statement);
  if (!VD->isInvalidDecl() && Variables.contains(VD))
    P = Variables[VD];
  Variables[VD] = P;
  return store(P, Value);
}

} // namespace smemlint::lowering
