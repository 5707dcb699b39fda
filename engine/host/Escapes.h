// What host code that is not followed may change.
//
// An object has *escaped* once such code may hold its address. From then on, a
// call of such code, or a store through a pointer that it returned, may change
// it.

#ifndef SMEMLINT_ENGINE_HOST_ESCAPES_H
#define SMEMLINT_ENGINE_HOST_ESCAPES_H

#include "engine/host/HostMachine.h"
#include "llvm/ADT/SetVector.h"

namespace smemlint {

class Escapes : HostPart {
public:
  explicit Escapes(HostMachine &Host) : HostPart(Host) {}

  void escape(Term Pointer);

  /// Makes the contents of an object lost, unless it is a constant.
  void havocObject(ObjectId Id);
  /// For a pointer whose targets are unknown: the objects that it is made from.
  void havocMentioned(Term Pointer);
  /// What the pointers that are stored at \p Pointer lead to. Returns whether
  /// it or they lead to one of the project's functions.
  bool havocBehind(Term Pointer);
  void havocEscaped();
  void havocCallbackEffects();
  void havocGlobalsOf(const LinkedFunction &Fn);
  /// Whether code that is not followed may hold the address of \p Fn.
  bool hasEscaped(const LinkedFunction &Fn) const {
    return Functions.contains(&Fn) || Escaped.contains(Fn.Object);
  }

private:
  std::vector<ObjectId> reachableFrom(ObjectId Id, int64_t Offset);

  llvm::SetVector<ObjectId> Escaped;
  llvm::DenseSet<const LinkedFunction *> Functions;
};

} // namespace smemlint

#endif
