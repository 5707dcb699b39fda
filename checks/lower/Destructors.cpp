// Runs the project's destructors where the host's local variables end. Those of
// temporaries and of members are not run.

#include "checks/lower/Models.h"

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

NodeId FunctionLowering::releasePointee(const Place &Owner) {
  bool RunsCode = className(Owner.Ty).ends_with("_ptr") &&
                  ownDestructor(U, typeArgument(Owner.Ty, 0));
  if (className(Owner.Ty) == "unique_ptr")
    RunsCode |= className(typeArgument(Owner.Ty, 1)) != "default_delete";
  return RunsCode ? unknownCall({Owner.Node}) : Nothing;
}

void FunctionLowering::scheduleDestructor(const VarDecl *VD, const Place &P) {
  if (Runs != Side::Host || !isAggregate(P.Ty) || VD->isNRVOVariable())
    return;
  const CXXDestructorDecl *Destructor = ownDestructor(U, P.Ty);
  NodeId Call = Destructor ? B.node(Op::Call, Type::Void,
                                    {functionAddress(Destructor), P.Node},
                                    {.Loc = U.Sources.locate(P.Range)})
                           : releasePointee(P);
  if (Call != Nothing)
    Cleanups.push_back({Call, std::max(BreakLabel, ContinueLabel)});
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
