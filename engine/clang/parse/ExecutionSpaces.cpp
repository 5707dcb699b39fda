#include "engine/clang/parse/ExecutionSpaces.h"
#include "engine/clang/parse/ProjectDeclarations.h"
#include "clang/AST/Attr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace smemlint {

/// Whether it runs on the host, and whether on the device.
static std::pair<bool, bool> spacesOf(const FunctionDecl *Function) {
  bool OnDevice = Function->hasAttr<CUDADeviceAttr>();
  return {!OnDevice || Function->hasAttr<CUDAHostAttr>(), OnDevice};
}

void joinExecutionSpaces(Sema &Analysis, Insertions &To) {
  using Signature = std::tuple<const DeclContext *, DeclarationName,
                               const void *, /*IsTemplate=*/bool>;
  std::map<Signature, SmallVector<const FunctionDecl *, 2>> Namesakes;
  for (const Decl *Each : projectDeclarations(Analysis.Context))
    if (const FunctionDecl *Function = Each->getAsFunction();
        Function && !Function->isImplicit() &&
        !Function->hasAttr<CUDAGlobalAttr>() &&
        !Function->isFunctionTemplateSpecialization())
      Namesakes[{Function->getDeclContext()->getPrimaryContext(),
                 Function->getDeclName(),
                 Function->getType().getCanonicalType().getAsOpaquePtr(),
                 isa<FunctionTemplateDecl>(Each)}]
          .push_back(Function);

  for (ArrayRef<const FunctionDecl *> Declarations :
       llvm::make_second_range(Namesakes)) {
    // With a body for each side, the code is written for Clang.
    if (llvm::all_equal(llvm::map_range(Declarations, spacesOf)) ||
        llvm::count_if(Declarations, [](const FunctionDecl *Function) {
          return Function->isThisDeclarationADefinition();
        }) > 1)
      continue;
    for (const FunctionDecl *Function : Declarations)
      To.addBefore(Analysis.PP,
                   Function->getQualifier()
                       ? Function->getQualifierLoc().getBeginLoc()
                       : Function->getLocation(),
                   "__attribute__ ( ( host ) ) __attribute__ ( ( device ) )");
  }
}

} // namespace smemlint
