#include "checks/repair/CodeIndex.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/StmtCXX.h"

namespace smemlint::repair {

Position Position::down(const Stmt *Child) const {
  Position Below = *this;
  Below.Path.push_back(Child);
  return Below;
}

bool Position::isStatement() const {
  const Stmt *Parent = parent(), *Node = node();
  if (!Parent || isa<CompoundStmt>(Parent))
    return Parent;
  if (const auto *If = dyn_cast<IfStmt>(Parent))
    return Node == If->getThen() || Node == If->getElse();
  if (const auto *For = dyn_cast<ForStmt>(Parent))
    return Node == For->getBody();
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(Parent))
    return Node == Range->getBody();
  if (const auto *While = dyn_cast<WhileStmt>(Parent))
    return Node == While->getBody();
  if (const auto *Do = dyn_cast<DoStmt>(Parent))
    return Node == Do->getBody();
  const auto *Case = dyn_cast<SwitchCase>(Parent);
  return Case && Node == Case->getSubStmt();
}

Position Position::statement() const {
  Position At = *this;
  while (At.parent() && !At.isStatement())
    At.Path.pop_back();
  return At;
}

static void descend(Position &At,
                    llvm::function_ref<void(const Position &)> Visit) {
  Visit(At);
  if (isa<LambdaExpr>(At.node()))
    return;
  for (const Stmt *Child : At.node()->children()) {
    if (!Child)
      continue;
    At.Path.push_back(Child);
    descend(At, Visit);
    At.Path.pop_back();
  }
}

void walk(const Stmt *Root, llvm::function_ref<void(const Stmt *)> Visit) {
  Position At = {nullptr, {Root}};
  if (Root)
    descend(At, [&](const Position &Below) { Visit(Below.node()); });
}

void walk(const FunctionDecl *Function,
          llvm::function_ref<void(const Position &)> Visit) {
  Position At = {Function, {Function->getBody()}};
  if (At.node())
    descend(At, Visit);
}

bool contains(const Stmt *Root, llvm::function_ref<bool(const Stmt *)> Test) {
  bool Found = false;
  walk(Root, [&](const Stmt *S) { Found = Found || Test(S); });
  return Found;
}

CodeIndex::CodeIndex(ASTContext &Context)
    : Context(Context),
      Map(Context.getSourceManager(), Context.getLangOpts(), Places) {
  for (const Decl *D : Context.getTraversalScope())
    collect(D);
  for (const FunctionDecl *Function : Functions)
    walk(Function, [&](const Position &At) {
      if (const FunctionDecl *Callee = definitionCalledBy(At.node()))
        Calls[Callee].push_back(At);
    });
}

void CodeIndex::collect(const Decl *D) {
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
    if (Template->isCanonicalDecl())
      for (const FunctionDecl *Instance : Template->specializations())
        collect(Instance);
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(D)) {
    if (Class->isCanonicalDecl())
      for (const Decl *Instance : Class->specializations())
        collect(Instance);
  } else if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    if (!Function->doesThisDeclarationHaveABody() ||
        Function->isDependentContext())
      return;
    Functions.push_back(Function);
    walk(Function->getBody(), [&](const Stmt *S) {
      if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
        collect(Lambda->getLambdaClass());
    });
  } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(D)) {
    for (const Decl *Member : cast<DeclContext>(D)->decls())
      collect(Member);
  }
}

SourceSpan CodeIndex::spanOf(SourceRange Tokens) {
  ir::LocId Id = Map.locate(Tokens);
  const ir::Location &At = Places.Locations[Id];
  return {Places.Strings[At.File], At.Line, At.Column, At.EndLine,
          At.EndColumn};
}

std::vector<Position> CodeIndex::find(const SourceSpan &Where) {
  std::vector<Position> Found;
  for (const FunctionDecl *Function : Functions) {
    SourceSpan Whole = spanOf(Function->getSourceRange());
    if (Whole.File == Where.File && Whole.Line <= Where.Line &&
        Where.Line <= Whole.EndLine)
      walk(Function, [&](const Position &At) {
        if (spanOf(At.node()->getSourceRange()) == Where)
          Found.push_back(At);
      });
  }
  return Found;
}

CallChain CodeIndex::chainTo(const SourceSpan &Where, const Finding &Found,
                             Role Why) {
  const FunctionDecl *Kernel = kernelOf(Found.Evidence);
  CallChain Best;
  std::tuple<size_t, bool, bool> BestRank;
  for (Position &Start : find(Where)) {
    CallChain Chain = {std::move(Start)};
    for (const Note &Each : Found.Notes) {
      if (Each.Why != Why)
        continue;
      const std::vector<Position> &Sites = callsOf(Chain.back().Function);
      auto Site = llvm::find_if(Sites, [&](const Position &At) {
        return spanOf(At.node()->getSourceRange()) == Each.Where;
      });
      if (Site != Sites.end())
        Chain.push_back(*Site);
    }
    const Stmt *Node = Chain.front().node();
    std::tuple Rank(Chain.size(),
                    Chain.back().Function == Kernel ||
                        (Kernel && definitionCalledBy(Node) == Kernel),
                    isa<CallExpr>(Node));
    if (Best.empty() || Rank > BestRank) {
      Best = std::move(Chain);
      BestRank = Rank;
    }
  }
  return Best;
}

const std::vector<Position> &CodeIndex::callsOf(const FunctionDecl *Callee) {
  return Calls[Callee];
}

const FunctionDecl *CodeIndex::kernelOf(const Witness &Evidence) {
  const FunctionDecl *Kernel = nullptr;
  for (const FunctionDecl *Function : Functions) {
    if (!Function->hasAttr<CUDAGlobalAttr>())
      continue;
    SourceSpan Whole = spanOf(Function->getSourceRange());
    const SourceSpan &Wanted = Evidence.KernelDefinition;
    if (Whole.File != Wanted.File || Wanted.Line < Whole.Line ||
        Wanted.Line > Whole.EndLine)
      continue;
    std::string Name;
    llvm::raw_string_ostream Out(Name);
    Function->getNameForDiagnostic(Out, Context.getPrintingPolicy(),
                                   /*Qualified=*/false);
    if (StringRef(Evidence.Kernel).ends_with(Name))
      return Function;
    Kernel = Kernel ? Kernel : Function;
  }
  return Kernel;
}

const FunctionDecl *definitionCalledBy(const Stmt *Call) {
  const auto *Made = dyn_cast<CallExpr>(Call);
  const FunctionDecl *Callee = Made ? Made->getDirectCallee() : nullptr;
  return Callee ? Callee->getDefinition() : nullptr;
}

StringRef calleeName(const Stmt *Call) {
  const auto *Made = dyn_cast<CallExpr>(Call);
  const FunctionDecl *Callee = Made ? Made->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() ? Callee->getName() : "";
}

const Expr *argumentFor(const CallExpr *Call, const ParmVarDecl *Param) {
  bool HasObject = isa<CXXOperatorCallExpr>(Call) &&
                   isa<CXXMethodDecl>(Param->getDeclContext());
  unsigned Index = Param->getFunctionScopeIndex() + HasObject;
  return Index < Call->getNumArgs() ? Call->getArg(Index) : nullptr;
}

const Expr *bare(const Expr *E) {
  for (;;) {
    const Expr *Inner = E->IgnoreParens()->IgnoreUnlessSpelledInSource();
    const auto *Made = dyn_cast<CXXConstructExpr>(Inner);
    if (Made && Made->getConstructor()->isCopyOrMoveConstructor())
      Inner = Made->getArg(0);
    if (Inner == E)
      return E;
    E = Inner;
  }
}

const VarDecl *variableOf(const Stmt *S) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  const auto *Name = E ? dyn_cast<DeclRefExpr>(bare(E)) : nullptr;
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

bool mentions(const Stmt *Root, const VarDecl *Variable) {
  return contains(Root, [&](const Stmt *S) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      return mentions(Lambda->getBody(), Variable);
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    return Name && Name->getDecl() == Variable;
  });
}

/// The expression that may change the variable named at \p At, if any.
static const Expr *changeAt(Position At) {
  for (; At.parent(); At.Path.pop_back()) {
    const auto *Used = cast<Expr>(At.node());
    const auto *User = dyn_cast<Expr>(At.parent());
    if (Used->getType().isConstQualified() ||
        (Used->isPRValue() && !Used->getType()->isPointerType()) ||
        isa_and_nonnull<UnaryExprOrTypeTraitExpr>(User))
      return nullptr;
    if (!User)
      return isa<DeclStmt>(At.parent()) ? Used : nullptr;
    const auto *Cast = dyn_cast<CastExpr>(User);
    if (Cast && (Cast->getCastKind() == CK_LValueToRValue ||
                 Cast->getCastKind() == CK_ToVoid))
      return nullptr;
    if (!Cast &&
        !isa<ParenExpr, MemberExpr, ArraySubscriptExpr, ConditionalOperator>(
            User))
      return calleeName(User) == "forward" ? nullptr : User;
  }
  return nullptr;
}

std::vector<const Expr *> changesOf(const VarDecl *Variable, const Stmt *Root) {
  std::vector<const Expr *> Changes;
  Position Top = {nullptr, {Root}};
  descend(Top, [&](const Position &At) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(At.node()))
      llvm::append_range(Changes, changesOf(Variable, Lambda->getBody()));
    const auto *Name = dyn_cast<DeclRefExpr>(At.node());
    if (Name && Name->getDecl() == Variable)
      if (const Expr *Change = changeAt(At))
        Changes.push_back(Change);
  });
  return Changes;
}

bool isUnchanging(const VarDecl *Variable) {
  const auto *Owner = dyn_cast<FunctionDecl>(Variable->getDeclContext());
  if (Variable->getType().isConstQualified())
    return true;
  return Variable->hasLocalStorage() && Owner && Owner->getBody() &&
         changesOf(Variable, Owner->getBody()).empty();
}

std::optional<int64_t> constantOf(const Expr *E, const ASTContext &Context) {
  Expr::EvalResult Result;
  if (E->isValueDependent() || !E->EvaluateAsInt(Result, Context))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

std::string builtinOf(const Stmt *S) {
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(S))
    S = Property->getSyntacticForm();
  const Expr *Base = nullptr;
  StringRef Axis;
  if (const auto *Property = dyn_cast<MSPropertyRefExpr>(S)) {
    Base = Property->getBaseExpr();
    Axis = Property->getPropertyDecl()->getName();
  } else if (const auto *Member = dyn_cast<MemberExpr>(S);
             Member && Member->getMemberDecl()->getIdentifier()) {
    Base = Member->getBase();
    Axis = Member->getMemberDecl()->getName();
  }
  if (const auto *Opaque = dyn_cast_or_null<OpaqueValueExpr>(Base))
    Base = Opaque->getSourceExpr();
  const VarDecl *Variable = variableOf(Base);
  if (!Variable || !Variable->isFileVarDecl() ||
      !llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                          Variable->getName()))
    return "";
  return (Variable->getName() + "." + Axis).str();
}

SourceSpan placeOf(const Finding &Found, Role Why) {
  for (const Note &Each : Found.Notes)
    if (Each.Why == Why)
      return Each.Where;
  return {};
}

} // namespace smemlint::repair
