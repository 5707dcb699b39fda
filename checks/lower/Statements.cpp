// Lowers a function's parameters, statements and declarations.

#include "checks/lower/FunctionLowering.h"
#include "checks/lower/Ptx.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace smemlint::lowering {

/// Whether a handler does more than report the error: it assigns, goes round a
/// loop again or calls the project's own code.
static bool mayTryAgain(const Stmt *S, const SourceManager &Sources) {
  if (!S)
    return false;
  if (const auto *Call = dyn_cast<CallExpr>(S))
    if (const Decl *Callee = Call->getCalleeDecl();
        !Callee || !Sources.isInSystemHeader(Callee->getLocation()))
      return true;
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  return isa<ContinueStmt>(S) || (Binary && Binary->isAssignmentOp()) ||
         llvm::any_of(S->children(), [&](const Stmt *Child) {
           return mayTryAgain(Child, Sources);
         });
}

bool hasUsableBody(const FunctionDecl *FD) {
  const FunctionDecl *Definition = nullptr;
  if (!FD->getBody(Definition) || Definition->isDependentContext())
    return false;
  // A host function with a broken signature still shows its launches.
  return !Definition->isInvalidDecl() || sideOf(Definition) == Side::Host;
}

void lowerBody(UnitLowering &U, const FunctionDecl *FD, ir::Function &F) {
  VariableSet InMemory;
  for (;;) {
    size_t Known = InMemory.size();
    FunctionLowering Lowering(U, FD, InMemory);
    NodeId Body = Lowering.body(F);
    if (InMemory.size() == Known)
      return Lowering.B.finish(
          Body, U.Sources.intern("a jump into a nested statement"), F);
  }
}

FunctionLowering::FunctionLowering(UnitLowering &U, const FunctionDecl *FD,
                                   VariableSet &InMemory)
    : U(U), Runs(sideOf(FD)), Current(FD), InMemory(InMemory),
      MayHaveGaps(!U.Errors.empty() && !FD->isImplicit() &&
                  !FD->isDefaulted() &&
                  (!U.callee(FD).InLibrary ||
                   !U.errorIn(FD->getSourceRange()).empty())),
      Prologue(B) {}

/// The call operator that a lambda's function pointer leads to.
static const FunctionDecl *invokedOperator(const CXXMethodDecl *Invoker) {
  const CXXMethodDecl *Operator = Invoker->getParent()->getLambdaCallOperator();
  FunctionTemplateDecl *Template = Operator->getDescribedFunctionTemplate();
  const TemplateArgumentList *Args = Invoker->getTemplateSpecializationArgs();
  void *Position = nullptr;
  return Template && Args
             ? Template->findSpecialization(Args->asArray(), Position)
             : Operator;
}

NodeId FunctionLowering::body(ir::Function &F) {
  Prologue.add(bindParameters(F));
  F.ResultRegister = ResultRegister =
      F.Result == Type::Void ? 0 : B.newRegister();
  ReturnLabel = BreakLabel = ContinueLabel = B.newLabel();

  const auto *Method = dyn_cast<CXXMethodDecl>(Current);
  if (Method && Method->isLambdaStaticInvoker())
    if (const FunctionDecl *Operator = invokedOperator(Method)) {
      NodeId Call = forwardTo(Operator, B.newLocal(0, 1));
      return F.Result == Type::Void ? Call : B.set(ResultRegister, Call);
    }
  Steps S(B);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Current))
    S.add(constructorInitializers(Constructor));
  S.add(statement(Current->getBody()));
  S.add(B.label(ReturnLabel));
  return Prologue.finish(S.finish());
}

NodeId FunctionLowering::bindParameters(const ir::Function &F) {
  for (const ir::Param &P : F.Params)
    Parameters.push_back(B.get(P.Ty, B.newRegister()));
  if (isAggregate(Current->getReturnType()))
    ResultAddress = Parameters.front();
  Parameters.erase(Parameters.begin(),
                   Parameters.begin() + (ResultAddress != Nothing));

  const auto *Method = dyn_cast<CXXMethodDecl>(Current);
  if (Method && Method->isImplicitObjectMemberFunction()) {
    This = {Place::Memory, Parameters.front(),
            Method->getFunctionObjectParameterType()};
    Parameters.erase(Parameters.begin());
    if (isLambdaCallOperator(Method)) {
      const Place Closure = This;
      for (auto [Capture, Field] : llvm::zip(Method->getParent()->captures(),
                                             Method->getParent()->fields())) {
        Place Captured = referent(member(Closure, Field));
        if (Capture.capturesVariable())
          Variables[Capture.getCapturedVar()] = Captured;
        else if (Capture.getCaptureKind() == LCK_StarThis)
          This = Captured;
        else if (Capture.capturesThis())
          This = {Place::Memory, load(Captured),
                  Field->getType()->getPointeeType()};
      }
    }
  }

  Steps S(B);
  for (auto [Param, Incoming] : llvm::zip(Current->parameters(), Parameters)) {
    QualType T = Param->getType();
    if (InMemory.contains(Param))
      S.add(store(allocate(Param), Incoming));
    else
      Variables[Param] = {isAggregate(T) ? Place::Memory : Place::Register,
                          Incoming, T, Param->getLocation(), Param};
  }
  return S.finish();
}

NodeId FunctionLowering::constructorInitializers(
    const CXXConstructorDecl *Constructor) {
  Steps S(B);
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    Place Target = This;
    Target.Range = Init->getSourceRange();
    if (Init->isBaseInitializer())
      Target = base(Target, QualType(Init->getBaseClass(), 0));
    else if (Init->isMemberInitializer())
      Target = member(Target, Init->getMember());
    else if (Init->isIndirectMemberInitializer())
      for (const NamedDecl *Link : Init->getIndirectMember()->chain())
        Target = member(Target, cast<FieldDecl>(Link));
    S.add(initialize(Target, Init->getInit()));
  }
  S.add(setVirtualTable(Constructor->getParent()));
  return S.finish();
}

NodeId FunctionLowering::statement(const Stmt *S) {
  if (!S)
    return Nothing;
  if (const auto *E = dyn_cast<Expr>(S))
    return discard(E);
  Nesting Level(*this);
  if (Level.isTooDeep())
    return unsupported(S, Type::Void, "code that is nested too deeply");

  switch (S->getStmtClass()) {
  case Stmt::NullStmtClass:
    return MayHaveGaps ? lostAt(cast<NullStmt>(S)) : Nothing;
  case Stmt::CompoundStmtClass:
    return compound(cast<CompoundStmt>(S));
  case Stmt::DeclStmtClass: {
    Steps All(B);
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      if (const auto *VD = dyn_cast<VarDecl>(D))
        All.add(declare(VD, S->getSourceRange()));
    return All.finish();
  }
  case Stmt::AttributedStmtClass:
    return statement(cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::CXXTryStmtClass: {
    // A throw ends the path, so no handler is ever entered.
    const auto *Try = cast<CXXTryStmt>(S);
    NodeId Body = statement(Try->getTryBlock());
    if (llvm::none_of(
            llvm::drop_begin(Try->children()), [&](const Stmt *Handler) {
              return mayTryAgain(Handler, U.Context.getSourceManager());
            }))
      return Body;
    Steps Parts(B);
    Parts.add(unmodelled(Type::Void, "a catch handler", ir::MayRecover, {}));
    Parts.add(Body);
    return Parts.finish();
  }
  case Stmt::IfStmtClass:
    return ifStatement(cast<IfStmt>(S));
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(S);
    return loop(S, While->getConditionVariableDeclStmt(), While->getCond(),
                {While->getBody()}, nullptr);
  }
  case Stmt::DoStmtClass:
    return loop(S, nullptr, cast<DoStmt>(S)->getCond(),
                {cast<DoStmt>(S)->getBody()}, nullptr);
  case Stmt::ForStmtClass: {
    const auto *For = cast<ForStmt>(S);
    return B.sequence({statement(For->getInit()),
                       loop(S, For->getConditionVariableDeclStmt(),
                            For->getCond(), {For->getBody()}, For->getInc())});
  }
  case Stmt::CXXForRangeStmtClass: {
    const auto *For = cast<CXXForRangeStmt>(S);
    if (!For->getCond())
      return unsupported(S, Type::Void, U.whyBroken(S->getSourceRange()));
    return B.sequence(
        {statement(For->getInit()), statement(For->getRangeStmt()),
         statement(For->getBeginStmt()), statement(For->getEndStmt()),
         loop(S, nullptr, For->getCond(),
              {For->getLoopVarStmt(), For->getBody()}, For->getInc())});
  }
  case Stmt::SwitchStmtClass:
    return switchStatement(cast<SwitchStmt>(S));
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass: {
    Steps All(B);
    for (; isa_and_nonnull<SwitchCase>(S);
         S = cast<SwitchCase>(S)->getSubStmt())
      if (auto It = CaseLabels.find(cast<SwitchCase>(S));
          It != CaseLabels.end())
        All.add(B.label(It->second));
    All.add(statement(S));
    return All.finish();
  }
  case Stmt::BreakStmtClass:
    return leaveTo(BreakLabel, loc(S));
  case Stmt::ContinueStmtClass:
    return leaveTo(ContinueLabel, loc(S));
  case Stmt::ReturnStmtClass:
    return returnStatement(cast<ReturnStmt>(S));
  case Stmt::LabelStmtClass:
    return B.sequence({B.label(gotoTarget(cast<LabelStmt>(S)->getDecl()).Label),
                       statement(cast<LabelStmt>(S)->getSubStmt())});
  case Stmt::GotoStmtClass: {
    GotoTarget &Target = gotoTarget(cast<GotoStmt>(S)->getLabel());
    if (Target.IsBehind && !Target.Again)
      Target.Again = B.newLabel();
    return B.jump(Target.Again.value_or(Target.Label), loc(S));
  }
  case Stmt::GCCAsmStmtClass:
    return lowerAsm(*this, cast<GCCAsmStmt>(S));
  default:
    return unsupported(S, Type::Void);
  }
}

FunctionLowering::GotoTarget &
FunctionLowering::gotoTarget(const LabelDecl *Label) {
  auto [It, IsNew] = GotoTargets.try_emplace(Label);
  if (IsNew)
    It->second.Label = B.newLabel();
  return It->second;
}

NodeId FunctionLowering::compound(const CompoundStmt *Block, bool YieldsLast) {
  SmallVector<NodeId, 16> List;
  SmallVector<std::pair<const LabelStmt *, size_t>> Labels;
  NodeId Value = Nothing;
  size_t OuterCleanups = Cleanups.size();
  SourceLocation Previous = Block->getLBracLoc();
  for (const Stmt *S : Block->body()) {
    if (MayHaveGaps) {
      List.push_back(lostBetween(Previous, S->getBeginLoc()));
      Previous = S->getEndLoc();
    }
    for (; isa<LabelStmt>(S); S = cast<LabelStmt>(S)->getSubStmt()) {
      GotoTarget &Target = gotoTarget(cast<LabelStmt>(S)->getDecl());
      Target.IsBehind = true;
      List.push_back(B.label(Target.Label));
      Labels.emplace_back(cast<LabelStmt>(S), List.size());
    }
    if (YieldsLast && S == Block->body_back() && isa<Expr>(S))
      Value = value(cast<Expr>(S));
    else
      List.push_back(statement(S));
  }
  if (MayHaveGaps)
    List.push_back(lostBetween(Previous, Block->getRBracLoc()));

  // A backward goto repeats the rest of its label's block.
  for (auto [Label, First] : llvm::reverse(Labels)) {
    std::optional<uint32_t> Again = gotoTarget(Label->getDecl()).Again;
    if (!Again)
      continue;
    uint32_t Done = B.newLabel();
    List.append({B.jump(Done), B.label(*Again)});
    NodeId Body = B.sequence(ArrayRef(List).drop_front(First));
    List.truncate(First);
    List.append({B.node(Op::Loop, Type::Void,
                        {B.constant(Type::Bool, 1), Body, Nothing},
                        {.Loc = U.Sources.locate(Label->getIdentLoc())}),
                 B.label(Done)});
  }
  while (Cleanups.size() > OuterCleanups)
    List.push_back(Cleanups.pop_back_val().Call);
  return B.sequence(List, Value);
}

NodeId FunctionLowering::ifStatement(const IfStmt *If) {
  if (If->isConsteval())
    return statement(If->isNegatedConsteval() ? If->getThen() : If->getElse());
  Steps S(B);
  S.add(statement(If->getInit()));
  S.add(statement(If->getConditionVariableDeclStmt()));
  // A broken `if constexpr` has no value, and keeps both arms.
  if (If->isConstexpr() && !If->getCond()->containsErrors())
    if (std::optional<const Stmt *> Kept = If->getNondiscardedCase(U.Context))
      return S.finish(statement(*Kept));
  NodeId Condition = value(If->getCond(), Type::Bool);
  // A dead arm must not pull in the functions and arrays that it names.
  std::optional<int64_t> Known = B.integer(Condition);
  NodeId Then = Known == 0 ? Nothing : statement(If->getThen());
  NodeId Else = Known == 1 ? Nothing : statement(If->getElse());
  S.add(B.branch(Type::Void, Condition, Then, Else, loc(If->getCond())));
  return S.finish();
}

NodeId FunctionLowering::loop(const Stmt *Whole, const Stmt *Declaration,
                              const Expr *Condition,
                              ArrayRef<const Stmt *> Body, const Expr *Step) {
  bool IsDo = isa<DoStmt>(Whole);
  NodeId Declared = statement(Declaration);
  NodeId Test = B.sequence({Declared}, Condition ? value(Condition, Type::Bool)
                                                 : B.constant(Type::Bool, 1));
  bool NeverRepeats = B.integer(Test) == 0;
  if (NeverRepeats && !IsDo)
    return Nothing;

  llvm::SaveAndRestore Break(BreakLabel, B.newLabel());
  llvm::SaveAndRestore Continue(ContinueLabel, B.newLabel());
  Steps Trip(B);
  for (const Stmt *S : Body)
    Trip.add(statement(S));
  Trip.add(B.label(ContinueLabel));
  NodeId Result = Trip.finish();
  if (!NeverRepeats)
    Result =
        B.node(Op::Loop, Type::Void, {Test, Result, statement(Step)},
               {.Aux = IsDo,
                .Loc = Condition ? loc(Condition)
                                 : U.Sources.locate(Whole->getBeginLoc())});
  return B.sequence({Result, B.label(BreakLabel)});
}

NodeId FunctionLowering::switchStatement(const SwitchStmt *Switch) {
  Steps S(B);
  S.add(statement(Switch->getInit()));
  S.add(statement(Switch->getConditionVariableDeclStmt()));
  NodeId Selector = S.hold(value(Switch->getCond()));
  llvm::SaveAndRestore Break(BreakLabel, B.newLabel());

  SmallVector<const SwitchCase *> Cases;
  for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case;
       Case = Case->getNextSwitchCase())
    Cases.push_back(Case);
  uint32_t Otherwise = BreakLabel;
  for (const SwitchCase *Any : llvm::reverse(Cases)) {
    uint32_t Label = CaseLabels[Any] = B.newLabel();
    const auto *Case = dyn_cast<CaseStmt>(Any);
    if (!Case) {
      Otherwise = Label;
      continue;
    }
    NodeId Low = value(Case->getLHS());
    NodeId Matches =
        Case->getRHS()
            ? B.logical(Op::And, B.binary(Op::Ge, Selector, Low),
                        B.binary(Op::Le, Selector, value(Case->getRHS())))
            : B.binary(Op::Eq, Selector, Low);
    S.add(B.branch(Type::Void, Matches, B.jump(Label), Nothing,
                   loc(Switch->getCond())));
  }
  S.add(B.jump(Otherwise));
  S.add(statement(Switch->getBody()));
  S.add(B.label(BreakLabel));
  return S.finish();
}

NodeId FunctionLowering::returnStatement(const ReturnStmt *Return) {
  QualType T = Current->getReturnType();
  NodeId Result = Nothing;
  if (const Expr *E = Return->getRetValue()) {
    if (ResultAddress != Nothing)
      Result =
          initialize({Place::Memory, ResultAddress, T, E->getSourceRange()}, E);
    else if (U.typeOf(T) == Type::Void)
      Result = discard(E);
    else
      Result = B.set(ResultRegister,
                     T->isReferenceType() ? address(E) : value(E, U.typeOf(T)));
  }
  return B.sequence({Result, leaveTo(ReturnLabel, loc(Return))});
}

Place FunctionLowering::allocate(const VarDecl *VD) {
  QualType T = VD->getType();
  Place P{Place::Memory, Nothing, T, VD->getLocation(), VD};
  if (isAggregate(T) || InMemory.contains(VD)) {
    P.Node = B.newLocal(U.nameOf(VD), U.sizeOf(T));
  } else {
    P.Kind = Place::Register;
    P.Node = B.get(U.typeOf(T), B.newRegister());
  }
  return Variables[VD] = P;
}

NodeId FunctionLowering::declareStatic(const VarDecl *VD) {
  Place P = variable(VD, nullptr);
  Variables[VD] = P;
  if (!VD->getInit() || B[P.Node].Kind != Op::Global)
    return Nothing;
  const ir::Global &G = U.Unit.Globals[B[P.Node].Imm];
  if (G.HasInitial || G.Where != ir::Space::Host || G.SizeBytes == 0 ||
      VD->hasConstantInitialization())
    return Nothing;
  Place Done{Place::Memory,
             B.node(Op::Global, Type::Ptr, {}, {.Imm = U.onceFlag(VD)}),
             U.Context.BoolTy, VD->getLocation()};
  return B.branch(Type::Void, B.negate(load(Done)),
                  B.sequence({store(Done, B.constant(Type::Bool, 1)),
                              initialize(P, VD->getInit())}),
                  Nothing, U.Sources.locate(VD->getLocation()));
}

NodeId FunctionLowering::declare(const VarDecl *VD, SourceRange Statement) {
  if (VD->isInvalidDecl() || VD->getType()->isDependentType() ||
      VD->getType()->isUndeducedType())
    return brokenDeclaration(VD, Statement);
  if (constantVariable(VD))
    return Nothing;
  if (VD->hasGlobalStorage() || VD->hasAttr<CUDASharedAttr>())
    return VD->getType()->isReferenceType() ? Nothing : declareStatic(VD);

  // A constexpr table is read in place, and not built again by every thread.
  if (VD->isConstexpr() && isAggregate(VD->getType()) &&
      !isa<DecompositionDecl>(VD) && U.sizeOf(VD->getType()) > 1)
    if (uint32_t Index = U.global(VD); U.Unit.Globals[Index].HasInitial)
      return Nothing;

  Steps S(B);
  Place P = allocate(VD);
  if (VD->getInit())
    S.add(initialize(P, VD->getInit()));
  else if (MayHaveGaps && !U.errorIn(Statement).empty())
    S.add(brokenDeclaration(VD, Statement));
  scheduleDestructor(VD, P);
  if (const auto *Decomposition = dyn_cast<DecompositionDecl>(VD))
    for (const BindingDecl *Binding : Decomposition->flat_bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        S.add(declare(Holder, Statement));
  return S.finish();
}

} // namespace smemlint::lowering
