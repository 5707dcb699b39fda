// Runs the project's destructors where the host's local variables end, and at
// `delete`. Those of temporaries and of members are not run.

#include "engine/clang/lower/Models.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace smemlint::lowering {

static const CXXDestructorDecl *ownDestructor(UnitLowering &U, QualType T) {
  const CXXRecordDecl *Class = T.isNull() ? nullptr : T->getAsCXXRecordDecl();
  const CXXDestructorDecl *Destructor =
      U.layoutOf(Class) ? Class->getDestructor() : nullptr;
  return Destructor && Destructor->isUserProvided() &&
                 hasUsableBody(Destructor) && !U.callee(Destructor).InLibrary
             ? Destructor
             : nullptr;
}

NodeId FunctionLowering::releasePointee(const LValue &Owner) {
  bool RunsCode = className(Owner.Ty).ends_with("_ptr") &&
                  ownDestructor(U, typeArgument(Owner.Ty, 0));
  if (className(Owner.Ty) == "unique_ptr")
    RunsCode |= className(typeArgument(Owner.Ty, 1)) != "default_delete";
  return RunsCode ? unknownCall({Owner.Node}) : Nothing;
}

NodeId FunctionLowering::destroy(const LValue &P) {
  if (Runs != Side::Host || !isAggregate(P.Ty))
    return Nothing;
  const CXXDestructorDecl *Destructor = ownDestructor(U, P.Ty);
  return Destructor ? B.node(Op::Call, Type::Void,
                             {functionAddress(Destructor), P.Node},
                             {.Loc = U.Sources.locate(P.Range)})
                    : releasePointee(P);
}

NodeId FunctionLowering::destroyThrough(const Expr *Object) {
  QualType T = withoutPointer(Object->getType());
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (Runs != Side::Host || !U.layoutOf(Class))
    return discard(Object);
  Steps S(B);
  NodeId Address = S.hold(object(Object));
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  bool MayBeDerived =
      Destructor && Destructor->isVirtual() && !U.callee(Destructor).InLibrary;
  S.add(B.branch(Type::Void, Address,
                 MayBeDerived ? unknownCall({Address})
                              : destroy({LValue::Memory, Address, T,
                                         Object->getSourceRange()}),
                 Nothing, loc(Object)));
  return S.finish();
}

void FunctionLowering::scheduleDestructor(const VarDecl *VD, const LValue &P) {
  if (NodeId Call = VD->isNRVOVariable() ? Nothing : destroy(P);
      Call != Nothing)
    Cleanups.push_back({Call, std::max(BreakLabel, ContinueLabel), VD, Scope});
}

NodeId FunctionLowering::endScope() {
  Steps S(B);
  while (!Cleanups.empty() && Cleanups.back().Scope == Scope)
    S.add(Cleanups.pop_back_val().Call);
  return S.finish();
}

NodeId FunctionLowering::endVariablesNotAt(const LabelDecl *Label) {
  Steps S(B);
  for (const Cleanup &Local : llvm::reverse(Cleanups))
    if (Label->getStmt() &&
        !U.Context.getSourceManager().isPointWithin(
            Label->getStmt()->getIdentLoc(), Local.Variable->getLocation(),
            Local.Scope->getEndLoc()))
      S.add(Local.Call);
  return S.finish();
}

NodeId FunctionLowering::leaveTo(uint32_t Label, LocId Loc) {
  Steps S(B);
  for (const Cleanup &Local : llvm::reverse(Cleanups))
    if (Local.InnermostLabel >= Label)
      S.add(Local.Call);
  S.add(B.jump(Label, Loc));
  return S.finish();
}

} // namespace smemlint::lowering
