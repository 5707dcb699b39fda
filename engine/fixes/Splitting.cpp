#include "engine/fixes/Splitting.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

namespace smemlint::repair {

const BinaryOperator *assignmentOf(const Stmt *S) {
  const auto *E = dyn_cast<Expr>(S);
  const auto *Binary = E ? dyn_cast<BinaryOperator>(bare(E)) : nullptr;
  return Binary && Binary->isAssignmentOp() ? Binary : nullptr;
}

/// Whether \p Name means anything in \p Function but \p Except.
static bool isTaken(StringRef Name, const FunctionDecl *Function,
                    const Decl *Except = nullptr) {
  auto Clashes = [&](const Decl *D) {
    const auto *Named = dyn_cast<NamedDecl>(D);
    return D != Except && Named && Named->getIdentifier() &&
           Named->getName() == Name;
  };
  return llvm::any_of(Function->parameters(), Clashes) ||
         contains(Function->getBody(), [&](const Stmt *S) {
           if (const auto *Use = dyn_cast<DeclRefExpr>(S))
             return Clashes(Use->getDecl());
           if (const auto *Member = dyn_cast<MemberExpr>(S))
             return Clashes(Member->getMemberDecl());
           const auto *Declaration = dyn_cast<DeclStmt>(S);
           return Declaration && llvm::any_of(Declaration->decls(), Clashes);
         });
}

/// An arithmetic type, in words that hold for every instantiation of
/// \p Function; empty if there are none.
static std::string spell(QualType Type, const FunctionDecl *Function) {
  if (!Type->isArithmeticType())
    return "";
  if (const auto *Replaced = Type->getAs<SubstTemplateTypeParmType>())
    return Replaced->getReplacedParameter()->getName().str();
  if (Function->isTemplateInstantiation() && !isa<BuiltinType>(Type))
    return "";
  return Type.getUnqualifiedType().getAsString(
      Function->getASTContext().getPrintingPolicy());
}

std::string Splitter::freshName(const FunctionDecl *Function) {
  for (;;) {
    ++NamesTried;
    std::string Name =
        "staged" + (NamesTried > 1 ? std::to_string(NamesTried) : "");
    if (!isTaken(Name, Function))
      return Name;
  }
}

/// Whether \p S gives the same again after \p Body has run.
static bool isRepeatable(const Stmt *S, const Stmt *Body) {
  if (!builtinOf(S).empty())
    return true;
  if (const VarDecl *Variable = variableOf(S))
    return Variable->getType().isConstQualified() ||
           (Variable->hasLocalStorage() &&
            !Variable->hasAttr<CUDASharedAttr>() &&
            !Variable->getType()->isReferenceType() &&
            changesOf(Variable, Body).empty());
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  const auto *Member = dyn_cast<MemberExpr>(S);
  if (isa<CallExpr, ArraySubscriptExpr>(S) || (Member && Member->isArrow()) ||
      (Unary && !Unary->isArithmeticOp()) ||
      (Binary && Binary->isAssignmentOp()))
    return false;
  return llvm::all_of(S->children(), [&](const Stmt *Child) {
    return !Child || isRepeatable(Child, Body);
  });
}

/// The `if` directly around \p At, if all threads reach it and it can be
/// written twice.
std::optional<Position> Splitter::repeatableGuard(const Position &At) {
  if (!At.isStatement())
    return std::nullopt;
  Position Guard = At.up();
  if (isa<CompoundStmt>(Guard.node()) && Guard.parent())
    Guard = Guard.up();
  const auto *If = dyn_cast<IfStmt>(Guard.node());
  if (!If || If->getElse() || If->getInit() || If->getConditionVariable() ||
      Editor.text(If->getCond()).empty() || !isRepeatable(If->getCond(), If) ||
      contains(If, llvm::IsaPred<ReturnStmt, BreakStmt, ContinueStmt>) ||
      !Threads.isReachedByAll(Guard))
    return std::nullopt;
  return Guard;
}

Edits Splitter::splitAssignment(const Position &At, bool AlsoAfter) {
  const BinaryOperator *Assignment = assignmentOf(At.node());
  if (!Assignment)
    return Edits::impossible();
  std::string Target = Editor.text(Assignment->getLHS()),
              Value = Editor.text(Assignment->getRHS());
  if (Target.empty() || Value.empty())
    return Edits::impossible();
  std::string Name = freshName(At.Function);
  std::string Write =
      (Target + " " + Assignment->getOpcodeStr() + " " + Name + ";").str();
  std::vector<std::string> Last(AlsoAfter, Barrier);
  if (Threads.isReachedByAll(At)) {
    std::vector<std::string> Lines = {
        "const auto " + Name + " = " + Value + ";", Barrier, Write};
    llvm::append_range(Lines, Last);
    return Editor.replace(At, Lines);
  }

  std::optional<Position> Guard = repeatableGuard(At);
  QualType Type = Assignment->getLHS()->getType();
  std::string Spelled = spell(Type, At.Function);
  bool IsAlone = !isa<CompoundStmt>(At.parent()) ||
                 cast<CompoundStmt>(At.parent())->size() == 1;
  if (!Guard || !IsAlone || Spelled.empty() ||
      !ASTContext::hasSameUnqualifiedType(Type,
                                          Assignment->getRHS()->getType()))
    return Edits::impossible();
  std::string If = "if (" + Editor.text(conditionOf(Guard->node())) + ") ";
  std::vector<std::string> Lines = {Spelled + " " + Name + "{};",
                                    If + Name + " = " + Value + ";", Barrier,
                                    If + Write};
  llvm::append_range(Lines, Last);
  return Editor.replace(*Guard, Lines);
}

/// Leaves an assignment in the place of a declaration, which \p Hoisted gets.
Edits Splitter::hoist(const DeclStmt *Declaration, const Position &Guard,
                      std::vector<std::string> &Hoisted) {
  const auto *Variable = dyn_cast<VarDecl>(*Declaration->decl_begin());
  if (!Declaration->isSingleDecl() || !Variable || !Variable->hasInit() ||
      !Variable->hasLocalStorage() || Variable->isConstexpr() ||
      Variable->getInitStyle() != VarDecl::CInit ||
      isTaken(Variable->getName(), Guard.Function, Variable))
    return Edits::impossible();
  std::string Type = spell(Variable->getType(), Guard.Function);
  if (Type.empty())
    return Edits::impossible();
  Hoisted.push_back(Type + " " + Variable->getName().str() + "{};");
  return Editor.replace({Declaration->getBeginLoc(), Variable->getLocation()},
                        Variable->getName());
}

Edits Splitter::splitGuard(const Position &At) {
  std::optional<Position> Guard = repeatableGuard(At);
  if (!Guard || !isa<CompoundStmt>(At.parent()) ||
      !isa<CompoundStmt>(Guard->parent()))
    return Edits::impossible();
  const auto *Block = cast<CompoundStmt>(At.parent());
  auto Cut = llvm::find(Block->body(), At.node());
  if (Cut == Block->body_begin())
    return Edits::impossible();

  Edits Change;
  std::vector<std::string> Hoisted;
  auto IsUsedLater = [&](const Decl *D) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    return !Variable || std::any_of(Cut, Block->body_end(), [&](const Stmt *S) {
      return mentions(S, Variable);
    });
  };
  for (const Stmt *S : llvm::make_range(Block->body_begin(), Cut))
    if (const auto *Declaration = dyn_cast<DeclStmt>(S);
        Declaration && llvm::any_of(Declaration->decls(), IsUsedLater))
      Change += hoist(Declaration, *Guard, Hoisted);
  if (!Hoisted.empty())
    Change += Editor.insertBefore(*Guard, Hoisted);
  std::string If = "if (" + Editor.text(conditionOf(Guard->node())) + ") {";
  return Change + Editor.interrupt(At, Guard->node(), {"}", Barrier, If});
}

} // namespace smemlint::repair
