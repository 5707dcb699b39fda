// Lowers the host's virtual calls.
//
// A constructor stores the address of its class's table in the first word of
// the object. Only that word is followed, so a call through a second or a
// virtual base has an unknown callee.

#include "engine/clang/lower/FunctionLowering.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace smemlint::lowering {

/// Tables are sparse: a method's place follows from its name and parameters, so
/// that overriders and other units agree on it.
static uint64_t slotOf(const CXXMethodDecl *Method) {
  constexpr uint64_t Slots = 1 << 24;
  std::string Key =
      Method->getNameAsString() + (Method->isConst() ? " const" : "");
  for (const ParmVarDecl *Param : Method->parameters())
    Key +=
        "," +
        Param->getType().getCanonicalType().getUnqualifiedType().getAsString();
  return llvm::xxh3_64bits(Key) % Slots * sizeof(uint64_t);
}

NodeId FunctionLowering::setVirtualTable(const CXXRecordDecl *Class) {
  const ASTRecordLayout *Layout = U.layoutOf(Class);
  if (Runs == Side::Device || !Layout || !Class->isDynamicClass())
    return Nothing;
  std::map<uint64_t, const FunctionDecl *> Methods;
  for (const CXXRecordDecl *Owner = Class; U.layoutOf(Owner);
       Owner = U.layoutOf(Owner)->getPrimaryBase())
    for (const CXXMethodDecl *Method : Owner->getDefinition()->methods())
      if (Method->isVirtual() && !isa<CXXDestructorDecl>(Method) &&
          !Method->isInvalidDecl() && sideOf(Method) != Side::Device)
        Methods.try_emplace(slotOf(Method), Method);
  if (Methods.empty())
    return Nothing;

  Steps S(B);
  // The other bases' constructors have left tables with no overriders in them.
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (const CXXRecordDecl *Other = Base.getType()->getAsCXXRecordDecl();
        U.layoutOf(Other) && Other->isDynamicClass() &&
        (Base.isVirtual() || Other != Layout->getPrimaryBase()))
      S.add(havoc(base(This, Base.getType()).Node, sizeof(uint64_t), {}));
  if (Class->getNumVBases())
    return S.finish(havoc(This.Node, sizeof(uint64_t), {}));
  S.add(store({LValue::Memory, This.Node, U.Context.VoidPtrTy},
              B.global(U.functionTable(Class, Methods))));
  return S.finish();
}

NodeId FunctionLowering::virtualCall(const CallSite &Site) {
  Steps S(B);
  NodeId Object = S.save(object(Site.Object));
  NodeId Table = load({LValue::Memory, Object, U.Context.VoidPtrTy});
  const auto *Method = cast<CXXMethodDecl>(Site.Callee);
  NodeId Target = load(
      {LValue::Memory, B.offset(Table, slotOf(Method)), U.Context.VoidPtrTy});
  return S.finish(callThrough(
      Target, Method->getType()->castAs<FunctionProtoType>(), Site, Object));
}

} // namespace smemlint::lowering
