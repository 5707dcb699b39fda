// Lowers what surrounds a function's body: parameters, captures and a
// constructor's initialisers.

#include "engine/clang/lower/FunctionLowering.h"
#include "engine/clang/lower/SyntaxErrors.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace smemlint::lowering {

bool hasUsableBody(const FunctionDecl *FD) {
  const FunctionDecl *Definition = nullptr;
  if (!FD->getBody(Definition) || Definition->isDependentContext())
    return false;
  // A host function with a broken signature still shows its launches.
  return !Definition->isInvalidDecl() || sideOf(Definition) == Side::Host;
}

/// Makes Unmodelled a call such as `((void (*)(int))takesNothing)(1)`.
static void dropMismatchedCalls(UnitLowering &U, Side Runs, ir::Function &F) {
  for (ir::Node &N : F.Nodes) {
    if (N.Kind != Op::Call || F.operand(N, 0).Kind != Op::Function ||
        U.Unit.Functions[F.operand(N, 0).functionIndex()].Params.size() + 1 ==
            N.NumOperands)
      continue;
    N.Kind = Op::Unmodelled;
    N.set(
        attr::unknownEffects(Runs == Side::Host ? ir::MayStore : CallEffects));
    N.Text = U.Sources.intern("a call with the wrong number of arguments");
  }
}

void lowerBody(UnitLowering &U, const FunctionDecl *FD, ir::Function &F) {
  VariableSet InMemory;
  for (;;) {
    size_t Known = InMemory.size();
    FunctionLowering Lowering(U, FD, InMemory);
    NodeId Body = Lowering.body(F);
    if (InMemory.size() != Known)
      continue;
    Lowering.B.finish(Body, U.Sources.intern("a jump into a nested statement"),
                      F);
    return dropMismatchedCalls(U, Lowering.Runs, F);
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

  if (const RecoveredError *Error =
          Runs == Side::Host ? nullptr : syntaxErrorIn(Current, U.Errors)) {
    NodeId Lost =
        unmodelled(F.Result, Error->Message, AllEffects, Error->Places.front());
    return F.Result == Type::Void ? Lost : B.set(ResultRegister, Lost);
  }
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
    This = {LValue::Memory, Parameters.front(),
            Method->getFunctionObjectParameterType()};
    Parameters.erase(Parameters.begin());
    if (isLambdaCallOperator(Method)) {
      const LValue Closure = This;
      for (auto [Capture, Field] : llvm::zip(Method->getParent()->captures(),
                                             Method->getParent()->fields())) {
        LValue Captured = referent(member(Closure, Field));
        if (Capture.capturesVariable())
          Variables[Capture.getCapturedVar()] = Captured;
        else if (Capture.getCaptureKind() == LCK_StarThis)
          This = Captured;
        else if (Capture.capturesThis())
          This = {LValue::Memory, load(Captured),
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
      Variables[Param] = {isAggregate(T) ? LValue::Memory : LValue::Register,
                          Incoming, T, Param->getLocation(), Param};
  }
  return S.finish();
}

NodeId FunctionLowering::constructorInitializers(
    const CXXConstructorDecl *Constructor) {
  Steps S(B);
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    LValue Target = This;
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

} // namespace smemlint::lowering
