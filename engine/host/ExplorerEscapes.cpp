// What code that is not followed may change.
//
// An object has *escaped* once such code may hold its address. From then on, a
// call of such code, or a store through a pointer that it returned, may change
// it.

#include "engine/host/Explorer.h"

namespace smemlint {

using ir::Type;

/// A std::function holds a closure, which holds the address of a variable.
constexpr unsigned MaxPointersFollowed = 3;

void Explorer::forgetObject(ObjectId Id) {
  const Contents<Term> *Held = Now.Objects.find(Id);
  const LinkedGlobal *G = Linked.global(Id);
  // What was never written is unknown already, unless it has an initial value.
  if (Held ? Held->cells().empty() && !Terms.valueOf(Held->background())
           : !G || !G->IR->HasInitial)
    return;
  if (!G || !G->IR->IsConstant)
    Now.Objects.slot(Id) = new Contents<Term>(unknownOrigin());
}

/// \p Id, and the objects that its pointers from \p Offset on lead to.
std::vector<ObjectId> Explorer::reachableFrom(ObjectId Id, int64_t Offset) {
  llvm::SetVector<ObjectId, std::vector<ObjectId>> Found;
  Found.insert(Id);
  size_t Next = 0;
  for (unsigned Level = 0; Level < MaxPointersFollowed; ++Level, Offset = 0) {
    for (size_t End = Found.size(); Next < End; ++Next) {
      const Contents<Term> *Held = Now.Objects.find(Found[Next]);
      if (!Held)
        continue;
      for (const Cell &C : Held->cells())
        if (!C.IsOrigin && C.Begin >= Offset && Terms[C.Held].Ty == Type::Ptr)
          for (const Target &To : targetsOf(C.Held))
            Found.insert(objectAt(To.Address));
    }
  }
  Steps += Found.size() - 1;
  return Found.takeVector();
}

void Explorer::forgetMentioned(Term Pointer) {
  Terms.walk(Pointer, [&](Term T) {
    ObjectId Id = objectAt(Terms.valueOf(T).value_or(0));
    if (Id && Id <= LastObject && !ir::isFloat(Terms[T].Ty))
      forgetObject(Id);
  });
}

void Explorer::escape(Term Pointer) {
  for (const Target &To : targetsOf(Pointer))
    Escaped.insert_range(reachableFrom(objectAt(To.Address), 0));
}

bool Explorer::forgetBehind(Term Pointer) {
  bool HasFunction = false;
  for (const Target &Holder : targetsOf(Pointer)) {
    for (auto [I, Id] : llvm::enumerate(reachableFrom(
             objectAt(Holder.Address), offsetAt(Holder.Address)))) {
      if (const LinkedFunction *Fn = Linked.function(Id)) {
        HasFunction |= !Fn->IR->IsKernel && !Fn->IR->InLibrary;
      } else if (I) {
        Escaped.insert(Id);
        forgetObject(Id);
      }
    }
  }
  return HasFunction;
}

void Explorer::forgetEscaped() {
  for (ObjectId Id : Escaped)
    forgetObject(Id);
  Steps += Escaped.size() / 8;
}

void Explorer::forgetCallbackEffects() {
  forgetEscaped();
  for (const LinkedGlobal *G : Linked.indirectlyWritten())
    if (StartsAtMain || Now.Objects.find(G->Object))
      forgetObject(G->Object);
}

void Explorer::forgetGlobalsOf(const LinkedFunction &Fn) {
  for (const LinkedGlobal *G : Fn.allWritten())
    forgetObject(G->Object);
  Steps += Fn.allWritten().size();
}

} // namespace smemlint
