#include "engine/clang/lower/DeadCalls.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"
#include <map>

using namespace clang;

namespace smemlint::lowering {
namespace {

using FunctionSet = llvm::SetVector<const FunctionDecl *>;

/// Collects the functions that one body names, in live and in dead code.
class NamedFunctions : public ConstDynamicRecursiveASTVisitor {
public:
  NamedFunctions(const ASTContext &Context, const FunctionDecl *FD)
      : Context(Context) {
    TraverseStmt(FD->getBody());
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    return add(Name->getDecl());
  }
  bool VisitMemberExpr(const MemberExpr *Name) override {
    return add(Name->getMemberDecl());
  }
  bool VisitCXXConstructExpr(const CXXConstructExpr *Construction) override {
    return add(Construction->getConstructor());
  }
  bool VisitLambdaExpr(const LambdaExpr *Lambda) override {
    if (const FunctionTemplateDecl *Generic =
            Lambda->getDependentCallOperator())
      for (const FunctionDecl *Instance : Generic->specializations())
        add(Instance);
    return true;
  }

  bool TraverseCompoundStmt(const CompoundStmt *Block) override {
    llvm::SaveAndRestore Outer(IsDead);
    for (const Stmt *One : Block->body()) {
      if (isa<LabelStmt, SwitchCase>(One))
        IsDead = Outer.get();
      TraverseStmt(One);
      IsDead |= isa<ReturnStmt>(One);
    }
    return true;
  }
  bool TraverseIfStmt(const IfStmt *If) override {
    TraverseStmt(If->getInit());
    TraverseStmt(If->getConditionVariableDeclStmt());
    return branch(If->getCond(), If->getThen(), If->getElse());
  }
  bool TraverseConditionalOperator(const ConditionalOperator *E) override {
    return branch(E->getCond(), E->getTrueExpr(), E->getFalseExpr());
  }
  bool TraverseBinaryOperator(const BinaryOperator *E) override {
    if (E->getOpcode() == BO_LAnd)
      return branch(E->getLHS(), E->getRHS(), nullptr);
    if (E->getOpcode() == BO_LOr)
      return branch(E->getLHS(), nullptr, E->getRHS());
    return ConstDynamicRecursiveASTVisitor::TraverseBinaryOperator(E);
  }

  FunctionSet Live, Dead;

private:
  bool add(const ValueDecl *Named) {
    if (const auto *FD = dyn_cast<FunctionDecl>(Named);
        FD && FD->isDefined(FD) &&
        !Context.getSourceManager().isInSystemHeader(FD->getLocation()))
      (IsDead ? Dead : Live).insert(FD);
    return true;
  }

  bool branch(const Expr *Condition, const Stmt *Then, const Stmt *Else) {
    TraverseStmt(Condition);
    bool Holds = false;
    bool IsKnown = Condition && !Condition->isValueDependent() &&
                   !Condition->containsErrors() &&
                   Condition->EvaluateAsBooleanCondition(Holds, Context);
    for (auto [Arm, IsTaken] : {std::pair(Then, Holds), {Else, !Holds}}) {
      llvm::SaveAndRestore InArm(IsDead, IsDead || (IsKnown && !IsTaken));
      TraverseStmt(Arm);
    }
    return true;
  }

  const ASTContext &Context;
  bool IsDead = false;
};

} // namespace

std::vector<const FunctionDecl *>
findDeadFunctions(ASTContext &Context,
                  llvm::ArrayRef<const FunctionDecl *> Roots) {
  std::map<const FunctionDecl *, FunctionSet> Callees;
  FunctionSet All(Roots.begin(), Roots.end()), NamedByDead;
  for (size_t I = 0; I < All.size(); ++I) {
    NamedFunctions Named(Context, All[I]);
    NamedByDead.insert_range(Named.Dead);
    Callees[All[I]] = Named.Live;
    All.insert_range(Named.Live);
    All.insert_range(Named.Dead);
  }
  auto AddCallees = [&](FunctionSet &Reached) {
    for (size_t I = 0; I < Reached.size(); ++I)
      Reached.insert_range(Callees[Reached[I]]);
  };
  AddCallees(NamedByDead);
  // A root that dead code does not lead to is named in some way not seen here.
  FunctionSet Live;
  for (const FunctionDecl *FD : Roots)
    if (!NamedByDead.contains(FD) || FD->getTemplateSpecializationKind() ==
                                         TSK_ExplicitInstantiationDefinition)
      Live.insert(FD);
  AddCallees(Live);
  std::vector<const FunctionDecl *> Dead;
  llvm::copy_if(Roots, std::back_inserter(Dead),
                [&](const FunctionDecl *FD) { return !Live.contains(FD); });
  return Dead;
}

} // namespace smemlint::lowering
