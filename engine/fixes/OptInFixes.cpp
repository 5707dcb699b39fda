// A cudaFuncSetAttribute that covers the launch.

#include "engine/fixes/LaunchSite.h"
#include "clang/AST/Attr.h"
#include <set>

namespace smemlint::repair {

/// Whether \p Function, or anything that it calls, may name dynamic memory.
static bool mayUseDynamic(const FunctionDecl *Function,
                          std::set<const FunctionDecl *> &Seen) {
  return Seen.insert(Function).second &&
         contains(Function->getBody(), [&](const Stmt *S) {
           if (variableOf(S))
             return namesDynamicMemory(S);
           if (const FunctionDecl *Callee = definitionCalledBy(S))
             return mayUseDynamic(Callee, Seen);
           return isa<CallExpr, AsmStmt, RecoveryExpr>(S) &&
                  !calleeName(S).starts_with("__");
         });
}

static const FunctionDecl *functionNamedBy(const Expr *E) {
  const FunctionDecl *Named = nullptr;
  walk(E, [&](const Stmt *S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      Named = dyn_cast<FunctionDecl>(Name->getDecl());
  });
  return Named;
}

/// Points the opt-in that the author wrote for this launch at its kernel and
/// size.
static void proposeCorrection(FixBuilder &Fixes, const LaunchSite &Site) {
  const SourceEditor &Editor = Fixes.Editor;
  const ASTContext &Context = Fixes.Code.context();
  std::string Size = sizeText(Editor, Site);
  if (!Site.Kernel || !Site.SizeField.empty() || Size.empty())
    return;
  for (const Position &At :
       Fixes.Code.find(placeOf(Fixes.Found, Role::OptIn))) {
    if (At.Function != Site.Where.Function ||
        calleeName(At.node()) != "cudaFuncSetAttribute")
      continue;
    const auto *Call = cast<CallExpr>(At.node());
    if (Call->getNumArgs() != 3 ||
        !holdsAt(Site.Kernel, Call->getBeginLoc(), Context))
      continue;
    const FunctionDecl *Set = functionNamedBy(Call->getArg(0));
    std::string Kernel = Editor.text(Site.Kernel);
    bool HasKernel = Editor.text(Call->getArg(0)) == Kernel,
         HasSize = Editor.text(Call->getArg(2)) == Size;
    // The call may serve other launches, unless this is the only one around.
    unsigned Launches = 0;
    walk(At.Path.front(),
         [&](const Stmt *S) { Launches += isa<CUDAKernelCallExpr>(S); });
    if (Launches != 1 || HasKernel == HasSize || Kernel.empty())
      continue;
    if (HasSize && Set && Set->getPrimaryTemplate() &&
        StringRef(Fixes.Found.Evidence.Kernel)
            .contains((Set->getName() + "<").str()))
      Fixes.offer("opt in for '" + Kernel + "'",
                  Editor.replace(Call->getArg(0)->getSourceRange(), Kernel));
    if (HasKernel && Fixes.Found.Evidence.OptInBytes &&
        holdsAt(Site.Size, Call->getBeginLoc(), Context))
      Fixes.offer("opt in to '" + Size + "' bytes",
                  Editor.replace(Call->getArg(2)->getSourceRange(), Size));
  }
}

void proposeOptIn(FixBuilder &Fixes) {
  const FunctionDecl *Kernel = Fixes.Code.kernelOf(Fixes.Found.Evidence);
  for (const LaunchSite &Site : launchSitesOf(Fixes)) {
    std::set<const FunctionDecl *> Seen;
    if (Kernel && definitionCalledBy(Site.Where.node()) == Kernel &&
        !mayUseDynamic(Kernel, Seen))
      Fixes.offer("give no dynamic shared memory, which this kernel never uses",
                  setSize(Fixes.Editor, Site, "0"));
    proposeCorrection(Fixes, Site);
    Fixes.offer("call cudaFuncSetAttribute before the launch",
                optIn(Fixes.Editor, Site, sizeText(Fixes.Editor, Site)));
  }
}

} // namespace smemlint::repair
