#include "checks/repair/LaunchSite.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

namespace smemlint::repair {

static bool isDefaulted(const Expr *E) {
  return isa<CXXDefaultArgExpr, CXXDefaultInitExpr, ImplicitValueInitExpr>(
      E->IgnoreImplicit());
}

/// Takes the size from a list of arguments or initialisers.
static void takeSize(LaunchSite &Site, ArrayRef<const Expr *> List,
                     size_t Index) {
  Site.Size = Site.BeforeSize = nullptr;
  if (Index < List.size() && !isDefaulted(List[Index]))
    Site.Size = List[Index];
  else if (Index > 0 && Index <= List.size() && !isDefaulted(List[Index - 1]))
    Site.BeforeSize = List[Index - 1];
}

static ArrayRef<const Expr *> argumentsOf(const CallExpr *Call) {
  return {Call->getArgs(), Call->getNumArgs()};
}

static const Expr *pointee(const Expr *E) {
  const auto *Address = dyn_cast<UnaryOperator>(E->IgnoreParenCasts());
  return Address && Address->getOpcode() == UO_AddrOf ? Address->getSubExpr()
                                                      : nullptr;
}

/// The variables in `void *args[] = {&a, &b}`.
static std::vector<const Expr *> packedArguments(const Expr *Array) {
  const VarDecl *Variable = variableOf(Array->IgnoreParenCasts());
  const auto *List =
      Variable ? dyn_cast_or_null<InitListExpr>(Variable->getInit()) : nullptr;
  std::vector<const Expr *> Arguments;
  if (List)
    for (const Expr *Each : List->inits())
      Arguments.push_back(pointee(Each));
  return Arguments;
}

static bool readStructure(LaunchSite &Site, const Expr *Address,
                          StringRef SizeName) {
  const VarDecl *Config = variableOf(pointee(Address));
  if (!Config)
    return false;
  Site.SizeField = (Config->getName() + "." + SizeName).str();
  Site.BlockField = (Config->getName() + ".blockDim").str();
  unsigned Assignments = 0;
  for (const Expr *Change : changesOf(Config, Site.Where.Path.front())) {
    const auto *Assignment = dyn_cast<BinaryOperator>(Change);
    const auto *Field =
        Assignment ? dyn_cast<MemberExpr>(Assignment->getLHS()) : nullptr;
    if (Field && Field->getMemberDecl()->getName() == SizeName)
      Site.Size = ++Assignments == 1 ? Assignment->getRHS() : nullptr;
  }
  return true;
}

static std::optional<LaunchSite> readLaunch(const Position &At) {
  const auto *Call = dyn_cast<CallExpr>(At.node());
  if (!Call)
    return std::nullopt;
  LaunchSite Site = {At};
  ArrayRef<const Expr *> Given = argumentsOf(Call);
  StringRef Name = calleeName(Call);
  if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(Call)) {
    ArrayRef<const Expr *> Shape =
        argumentsOf(Chevrons->getConfig()).take_back(4);
    Site.Kernel = Call->getCallee();
    Site.Block = Shape[1];
    takeSize(Site, Shape, 2);
    Site.Arguments = Given;
  } else if ((Name == "cudaLaunchKernel" ||
              Name == "cudaLaunchCooperativeKernel") &&
             Given.size() > 4) {
    Site.Kernel = Given[0];
    Site.Block = Given[2];
    takeSize(Site, Given, 4);
    Site.Arguments = packedArguments(Given[3]);
  } else if (Name.starts_with("cudaLaunchKernelEx") && Given.size() > 1 &&
             readStructure(Site, Given[0], "dynamicSmemBytes")) {
    Site.Kernel = Given[1];
    Site.Arguments = Name.ends_with("ExC") ? packedArguments(Given.back())
                                           : Given.drop_front(2).vec();
  } else if (Name != "cudaGraphAddKernelNode" || Given.empty() ||
             !readStructure(Site, Given.back(), "sharedMemBytes")) {
    return std::nullopt;
  }
  return Site;
}

namespace {
/// One element of a list of arguments or initialisers.
struct Slot {
  ArrayRef<const Expr *> List;
  size_t Index = 0;
};
} // namespace

/// Where \p Call gives the value of \p E, which is in the function that it
/// calls: a parameter, or a field of one that is given in braces.
static std::optional<Slot> slotFor(const Expr *E, const CallExpr *Call) {
  if (!E)
    return std::nullopt;
  E = bare(E);
  if (calleeName(E) == "forward")
    return slotFor(cast<CallExpr>(E)->getArg(0), Call);
  if (const auto *Param = dyn_cast_or_null<ParmVarDecl>(variableOf(E))) {
    const Expr *Given = argumentFor(Call, Param);
    if (!Given || !isUnchanging(Param) ||
        Param->getDeclContext() != definitionCalledBy(Call))
      return std::nullopt;
    ArrayRef<const Expr *> List = argumentsOf(Call);
    return Slot{List, size_t(llvm::find(List, Given) - List.begin())};
  }
  const auto *Member = dyn_cast<MemberExpr>(E);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  std::optional<Slot> Whole =
      Field ? slotFor(Member->getBase(), Call) : std::nullopt;
  const auto *Braces =
      Whole
          ? dyn_cast<InitListExpr>(
                Whole->List[Whole->Index]->IgnoreImplicit()->IgnoreParenCasts())
          : nullptr;
  if (!Braces || Field->getFieldIndex() >= Braces->getNumInits())
    return std::nullopt;
  return Slot{Braces->inits(), Field->getFieldIndex()};
}

static std::optional<LaunchSite> throughCaller(const LaunchSite &Inner,
                                               const Position &At) {
  const auto *Call = cast<CallExpr>(At.node());
  std::optional<Slot> Size = slotFor(Inner.Size, Call);
  if (!Size)
    return std::nullopt;
  auto Outside = [&](const Expr *E) -> const Expr * {
    if (std::optional<Slot> Given = slotFor(E, Call))
      return Given->List[Given->Index];
    bool IsLocal = !E || contains(E, [](const Stmt *S) {
      const VarDecl *Variable = variableOf(S);
      return isa<CXXThisExpr, SubstNonTypeTemplateParmExpr>(S) ||
             (Variable && Variable->isLocalVarDeclOrParm());
    });
    return IsLocal ? nullptr : E;
  };
  LaunchSite Outer = {At, Outside(Inner.Kernel), Outside(Inner.Block)};
  // The wrapper's template arguments mean nothing to its caller.
  if (Outer.Kernel == Inner.Kernel && isGeneric(Inner.Where.Function))
    Outer.Kernel = nullptr;
  takeSize(Outer, Size->List, Size->Index);
  for (const Expr *Argument : Inner.Arguments)
    Outer.Arguments.push_back(Outside(Argument));
  return Outer;
}

static bool isHandedIn(const Expr *Size) {
  if (!Size)
    return false;
  const auto *Member = dyn_cast<MemberExpr>(bare(Size));
  return Member ? isHandedIn(Member->getBase())
                : isa<CXXThisExpr>(bare(Size)) ||
                      isa_and_nonnull<ParmVarDecl>(variableOf(Size));
}

std::vector<LaunchSite> launchSitesOf(Workshop &Shop) {
  const Finding &Found = Shop.Found;
  CallChain Chain = Shop.Code.chainTo(Found.Evidence.Launch, Found, Role::Call);
  std::vector<LaunchSite> Sites;
  for (const Position &At : Chain) {
    std::optional<LaunchSite> Site =
        Sites.empty() ? readLaunch(At) : throughCaller(Sites.back(), At);
    if (!Site)
      break;
    Site->IsSizeHandedIn = isHandedIn(Site->Size);
    Sites.push_back(std::move(*Site));
  }
  return Sites;
}

Edits setSize(const SourceEditor &Editor, const LaunchSite &Site,
              const std::string &Size) {
  if (!Site.SizeField.empty())
    return Editor.insertBefore(Site.Where.statement(),
                               Site.SizeField + " = " + Size + ";");
  // In a macro, the size may be an argument that serves as more than that.
  if (Editor.text(Site.Where.node()).empty())
    return Edits::impossible();
  if (Site.Size)
    return Editor.replace(Site.Size->getSourceRange(), Size);
  const Expr *Last = Site.BeforeSize;
  if (!Last || (Last->getEndLoc().isMacroID() &&
                Site.Where.node()->getEndLoc().isMacroID()))
    return Edits::impossible();
  return Editor.append(Last->getSourceRange(), ", " + Size);
}

bool isPure(const Expr *E) {
  return !contains(E, [](const Stmt *S) {
    if (const auto *Unary = dyn_cast<UnaryOperator>(S))
      return Unary->isIncrementDecrementOp();
    if (const auto *Binary = dyn_cast<BinaryOperator>(S))
      return Binary->isAssignmentOp();
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
    if (!Callee || Callee->isConstexpr() || (Method && Method->isConst()))
      return Call && !Callee;
    // A helper that only returns a formula.
    const auto *Body = dyn_cast_or_null<CompoundStmt>(Callee->getBody());
    const auto *Return = Body && Body->size() == 1
                             ? dyn_cast<ReturnStmt>(Body->body_front())
                             : nullptr;
    return !Return || contains(Return, llvm::IsaPred<CallExpr>) ||
           !isPure(Return->getRetValue());
  });
}

bool holdsAt(const Expr *E, SourceLocation Place, const ASTContext &Context) {
  return !contains(E, [&](const Stmt *S) {
    const VarDecl *Variable = variableOf(S);
    return isa<CXXThisExpr>(S) ||
           (Variable && (!isUnchanging(Variable) ||
                         !Context.getSourceManager().isBeforeInTranslationUnit(
                             Variable->getLocation(), Place)));
  });
}

bool isGeneric(const FunctionDecl *Function) {
  for (const DeclContext *Scope = Function; Scope; Scope = Scope->getParent())
    if (const auto *Outer = dyn_cast<FunctionDecl>(Scope);
        Outer && Outer->isTemplateInstantiation())
      return true;
  return false;
}

std::string sizeText(const SourceEditor &Editor, const LaunchSite &Site) {
  if (!Site.SizeField.empty())
    return Site.SizeField;
  return Site.Size && isPure(Site.Size) ? Editor.text(Site.Size) : "";
}

static const DeclRefExpr *kernelName(const LaunchSite &Site) {
  if (!Site.Kernel)
    return nullptr;
  const Expr *Named = pointee(Site.Kernel);
  return dyn_cast<DeclRefExpr>(
      (Named ? Named : Site.Kernel)->IgnoreParenCasts());
}

Edits optIn(const SourceEditor &Editor, const LaunchSite &Site,
            const std::string &Size) {
  if (!Site.Kernel || !isPure(Site.Kernel) || Size.empty())
    return Edits::impossible();
  std::string Kernel = Editor.text(Site.Kernel);
  if (Kernel.empty())
    return Edits::impossible();
  // Only a launch can deduce template arguments.
  const DeclRefExpr *Name = kernelName(Site);
  const auto *Function =
      Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr;
  if (Function && Function->getPrimaryTemplate() &&
      !Name->hasExplicitTemplateArgs() &&
      isa<CUDAKernelCallExpr>(Site.Where.node())) {
    if (isGeneric(Site.Where.Function))
      return Edits::impossible();
    llvm::raw_string_ostream Out(Kernel);
    printTemplateArgumentList(
        Out, Function->getTemplateSpecializationArgs()->asArray(),
        Function->getASTContext().getPrintingPolicy());
  }
  return Editor.insertBefore(
      Site.Where.statement(),
      "cudaFuncSetAttribute(" + Kernel +
          ", cudaFuncAttributeMaxDynamicSharedMemorySize, " + Size + ");");
}

std::string templateArgument(const SourceEditor &Editor, const LaunchSite &Site,
                             unsigned Index) {
  const DeclRefExpr *Name = kernelName(Site);
  if (!Name || Index >= Name->getNumTemplateArgs())
    return "";
  const TemplateArgumentLoc &Written = Name->template_arguments()[Index];
  return Written.getArgument().getKind() == TemplateArgument::Expression
             ? Editor.factor(Written.getSourceExpression())
             : Editor.text(Written.getSourceRange());
}

/// Whether the type may be another in another instantiation.
static bool comesFromTemplate(QualType Type) {
  const auto *Alias = Type->getAs<TypedefType>();
  return Type->getAs<SubstTemplateTypeParmType>() || Type->getAs<AutoType>() ||
         (Alias && !Alias->getDecl()->getDeclContext()->isFileContext()) ||
         isa_and_nonnull<ClassTemplateSpecializationDecl>(
             Type->getAsCXXRecordDecl());
}

std::string sizeOf(const SourceEditor &Editor, const LaunchSite &Site,
                   const FunctionDecl *Kernel, QualType Type) {
  const PrintingPolicy &Policy = Kernel->getASTContext().getPrintingPolicy();
  if (!comesFromTemplate(Type))
    return "sizeof(" + Type.getUnqualifiedType().getAsString(Policy) + ")";
  // Two template arguments may be the same type by chance.
  const auto *Replaced = Type->getAs<SubstTemplateTypeParmType>();
  const TemplateArgumentList *Given = Kernel->getTemplateSpecializationArgs();
  std::vector<unsigned> Equal;
  for (unsigned I = 0; Given && I < Given->size(); ++I)
    if (Given->get(I).getKind() == TemplateArgument::Type &&
        ASTContext::hasSameUnqualifiedType(Given->get(I).getAsType(), Type))
      Equal.push_back(I);
  if (Replaced && llvm::is_contained(Equal, Replaced->getIndex()))
    Equal = {Replaced->getIndex()};
  if (Replaced && Equal.size() == 1)
    if (std::string Text = templateArgument(Editor, Site, Equal[0]);
        !Text.empty())
      return "sizeof(" + Text + ")";
  const DeclRefExpr *Name = kernelName(Site);
  if (!isGeneric(Site.Where.Function) && Name &&
      isa<FunctionDecl>(Name->getDecl()))
    return "sizeof(" +
           Type.getCanonicalType().getUnqualifiedType().getAsString(Policy) +
           ")";
  for (auto [Param, Argument] :
       llvm::zip(Kernel->parameters(), Site.Arguments)) {
    QualType Element = Param->getType()->getPointeeType();
    if (Replaced && variableOf(Argument) && !Element.isNull() &&
        Element->getAs<SubstTemplateTypeParmType>() &&
        ASTContext::hasSameUnqualifiedType(Element, Type))
      return "sizeof(*" + variableOf(Argument)->getName().str() + ")";
  }
  return "";
}

} // namespace smemlint::repair
