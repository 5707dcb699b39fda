#include "engine/host/Escapes.h"

namespace smemlint {

using ir::Type;

/// A std::function holds a closure, which holds the address of a variable.
constexpr unsigned MaxPointersFollowed = 3;

void Escapes::havocObject(ObjectId Id) {
  const Contents<Term> *Held = Objects.all().find(Id);
  const LinkedGlobal *G = Host.program().global(Id);
  bool IsLostAlready =
      Held ? Held->cells().empty() &&
                 Terms[Held->background()].Kind == ir::Op::Input &&
                 !Values.isFree(Held->background())
      : G  ? !G->IR->HasInitial
           : Values.contentsOf(Id).IsLost;
  if (IsLostAlready)
    return;
  if (!G || !G->IR->IsConstant)
    Objects.havoc(Id);
}

/// \p Id, and the objects that its pointers from \p Offset on lead to.
std::vector<ObjectId> Escapes::reachableFrom(ObjectId Id, int64_t Offset) {
  llvm::SetVector<ObjectId, std::vector<ObjectId>> Found;
  Found.insert(Id);
  size_t Next = 0;
  for (unsigned Level = 0; Level < MaxPointersFollowed; ++Level, Offset = 0) {
    for (size_t End = Found.size(); Next < End; ++Next) {
      const Contents<Term> *Held = Objects.all().find(Found[Next]);
      if (!Held)
        continue;
      for (const auto &C : Held->cells())
        if (!C.IsOrigin && C.Begin >= Offset && Terms[C.Held].Ty == Type::Ptr)
          for (const Target &To : Host.targetsOf(C.Held))
            Found.insert(objectAt(To.Address));
    }
  }
  Steps.add(Found.size() - 1);
  return Found.takeVector();
}

void Escapes::havocMentioned(Term Pointer) {
  Terms.walk(Pointer, [&](Term T) {
    ObjectId Id = objectAt(Terms.valueOf(T).value_or(0));
    if (Id && Id <= LastObject && !ir::isFloat(Terms[T].Ty))
      havocObject(Id);
  });
}

void Escapes::escape(Term Pointer) {
  for (const Target &To : Host.targetsOf(Pointer))
    Escaped.insert_range(reachableFrom(objectAt(To.Address), 0));
}

bool Escapes::havocBehind(Term Pointer) {
  bool HasFunction = false;
  for (const Target &Holder : Host.targetsOf(Pointer)) {
    for (auto [I, Id] : llvm::enumerate(reachableFrom(
             objectAt(Holder.Address), offsetAt(Holder.Address)))) {
      if (const LinkedFunction *Fn = Host.program().function(Id)) {
        HasFunction |= !Fn->IR->IsKernel && !Fn->IR->InLibrary;
        Functions.insert(Fn);
      } else if (I) {
        Escaped.insert(Id);
        havocObject(Id);
      }
    }
  }
  return HasFunction;
}

void Escapes::havocEscaped() {
  for (ObjectId Id : Escaped)
    havocObject(Id);
  Steps.add(Escaped.size() / 8);
}

void Escapes::havocCallbackEffects() {
  havocEscaped();
  for (const LinkedGlobal *G : Host.program().indirectlyWritten())
    if (Host.startsAtMain() || Objects.all().find(G->Object))
      havocObject(G->Object);
}

void Escapes::havocGlobalsOf(const LinkedFunction &Fn) {
  for (const LinkedGlobal *G : Fn.allWritten())
    havocObject(G->Object);
  Steps.add(Fn.allWritten().size());
}

} // namespace smemlint
