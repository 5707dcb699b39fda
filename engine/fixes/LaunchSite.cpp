// Reads a launch, and follows it out through its wrappers.

#include "engine/fixes/LaunchSite.h"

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

std::vector<LaunchSite> launchSitesOf(FixBuilder &Fixes) {
  const Finding &Found = Fixes.Found;
  CallChain Chain =
      Fixes.Code.chainTo(Found.Evidence.Launch, Found, Role::Call);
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

} // namespace smemlint::repair
