#include "engine/clang/parse/DroppedKernels.h"
#include "engine/clang/parse/ProblemCollector.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace smemlint {
namespace {

class MarkLogger : public PPCallbacks {
public:
  MarkLogger(const SourceManager &Sources, KernelMarks &Marks)
      : Sources(Sources), Marks(Marks) {}

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (Name.getIdentifierInfo()->isStr("__global__") &&
        !Sources.isInSystemHeader(Name.getLocation()))
      Marks.insert(Sources.getExpansionLoc(Name.getLocation()));
  }

private:
  const SourceManager &Sources;
  KernelMarks &Marks;
};

class MarkEraser : public DynamicRecursiveASTVisitor {
public:
  MarkEraser(const SourceManager &Sources, KernelMarks &Marks)
      : Sources(Sources), Marks(Marks) {}

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    for (const auto *Mark : Function->specific_attrs<CUDAGlobalAttr>())
      Marks.erase(Sources.getExpansionLoc(Mark->getLocation()));
    return true;
  }

private:
  const SourceManager &Sources;
  KernelMarks &Marks;
};

} // namespace

void logKernelMarks(Preprocessor &PP, KernelMarks &Marks) {
  PP.addPPCallbacks(std::make_unique<MarkLogger>(PP.getSourceManager(), Marks));
}

std::vector<DroppedKernel> droppedKernels(ASTContext &Context,
                                          KernelMarks Marks) {
  const SourceManager &Sources = Context.getSourceManager();
  MarkEraser(Sources, Marks).TraverseAST(Context);
  // The name is the word before the last parentheses of the head.
  llvm::Regex NamePattern(R"(([[:alnum:]_]+)[[:space:]]*\([^()]*\)[^()]*$)");
  std::vector<DroppedKernel> Kernels;
  for (SourceLocation Mark : Marks) {
    auto [File, Offset] = Sources.getDecomposedLoc(Mark);
    auto [Head, Rest] = Sources.getBufferData(File).substr(Offset).split('{');
    if (Head.contains(';'))
      continue;
    SmallVector<StringRef, 2> Words;
    Kernels.push_back(
        {NamePattern.match(Head, &Words) ? Words[1].str() : "a kernel",
         spanOf(Sources, Mark),
         Rest.split("__global__").first.contains("__shared__")});
  }
  return Kernels;
}

} // namespace smemlint
