#include "tests/support/Outline.h"
#include "engine/clang/parse/Frontend.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace smemlint {
namespace {

class Outliner : public DynamicRecursiveASTVisitor {
public:
  Outliner(ASTContext &Context, Outline &Result)
      : Names(Context), Result(Result) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (!Function->isDependentContext() && !Function->isInvalidDecl())
      Result.Functions.push_back(Names.getName(Function));
    return true;
  }

  bool VisitCallExpr(CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee)
      return true;
    if (isa<CUDAKernelCallExpr>(Call))
      Result.Launches.push_back(Callee->getNameAsString());
    else
      Result.Calls.push_back(Callee->getNameAsString() +
                             (Callee->hasBody() ? "" : ";"));
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    if (Variable->hasAttr<CUDASharedAttr>() && Variable->hasGlobalStorage() &&
        !Variable->isInvalidDecl())
      Result.SharedVariables.push_back(Variable->getNameAsString());
    return true;
  }

private:
  ASTNameGenerator Names;
  Outline &Result;
};

} // namespace

Outline outline(const ParseRequest &Request) {
  Outline Result;
  llvm::Error Failure = runFrontend(Request, [&](ParsedFile &File) {
    Result.HasHostPass = File.Which == Pass::Host;
    if (Result.HasHostPass)
      return;
    for (const ParseProblem &Problem : File.Problems)
      Result.Problems.push_back(std::to_string(Problem.Where.Line) + ": " +
                                Problem.Message);
    for (const RecoveredError &Error : File.Errors) {
      std::vector<unsigned> &Lines = Result.ErrorLines.emplace_back();
      for (SourceLocation Place : Error.Places)
        Lines.push_back(
            File.Context.getSourceManager().getExpansionLineNumber(Place));
    }
    Result.Dependencies = File.Dependencies;
    Outliner(File.Context, Result).TraverseAST(File.Context);
  });
  if (Failure)
    Result.Problems.push_back("failed: " + toString(std::move(Failure)));
  return Result;
}

} // namespace smemlint
