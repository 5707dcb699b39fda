#include "checks/lower/Lower.h"
#include "checks/lower/FunctionLowering.h"
#include "checks/lower/Roots.h"

using namespace clang;

namespace smemlint {

using namespace lowering;

static void skip(UnitLowering &U, const FunctionDecl *Kernel,
                 const FunctionDecl *Written, bool IsUninstantiated) {
  SourceRange Range = Written->getSourceRange();
  U.Unit.SkippedKernels.push_back(
      {U.Sources.intern(U.displayName(Kernel)),
       U.Sources.locate(Written->getLocation()),
       U.Sources.intern(IsUninstantiated ? "the template is never instantiated"
                                         : U.whyBroken(Range)),
       IsUninstantiated, U.Sources.text(Range).contains("__shared__")});
}

static void addKernels(UnitLowering &U,
                       ArrayRef<const FunctionDecl *> Kernels) {
  llvm::DenseSet<const FunctionDecl *> Seen, Instantiated;
  for (const FunctionDecl *Kernel : Kernels) {
    if (Kernel->isDependentContext() || !Seen.insert(Kernel).second)
      continue;
    const FunctionDecl *Pattern = Kernel->getTemplateInstantiationPattern();
    if (hasUsableBody(Kernel))
      U.function(Kernel);
    else if (Kernel->isInvalidDecl() || !Kernel->isTemplateInstantiation())
      skip(U, Kernel, Pattern ? Pattern : Kernel, /*IsUninstantiated=*/false);
    else
      continue;
    Instantiated.insert(Pattern);
  }
  for (const FunctionDecl *Kernel : Kernels)
    if (Kernel->isDependentContext() && !Instantiated.contains(Kernel) &&
        Kernel->isThisDeclarationADefinition())
      skip(U, Kernel, Kernel, !Kernel->isInvalidDecl());
}

void lower(ASTContext &Context, ArrayRef<RecoveredError> Errors, Pass Which,
           ir::Unit &Unit) {
  UnitLowering U(Context, Errors, Unit);
  Roots Found = findRoots(Context);
  if (Which != Pass::Host)
    addKernels(U, Found.Kernels);
  if (Which != Pass::Device)
    for (const FunctionDecl *FD : Found.HostFunctions)
      U.function(FD);
  U.lowerPending();
}

} // namespace smemlint
