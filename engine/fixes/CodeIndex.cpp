#include "engine/fixes/CodeIndex.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

namespace smemlint::repair {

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
    if (holdsLineOf(spanOf(Function->getSourceRange()), Where))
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
    if (!holdsLineOf(spanOf(Function->getSourceRange()),
                     Evidence.KernelDefinition))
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

SourceSpan placeOf(const Finding &Found, Role Why) {
  for (const Note &Each : Found.Notes)
    if (Each.Why == Why)
      return Each.Where;
  return {};
}

} // namespace smemlint::repair
