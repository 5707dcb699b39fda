// The host's loads and stores, through pointers that may have several targets.

#ifndef SMEMLINT_ENGINE_HOST_HEAP_H
#define SMEMLINT_ENGINE_HOST_HEAP_H

#include "engine/host/Escapes.h"

namespace smemlint {

class Heap : HostPart {
public:
  Heap(HostMachine &Host, Escapes &Unseen) : HostPart(Host), Unseen(Unseen) {}

  /// The address of a new object, whose contents are lost.
  Term allocate(bool IsOwned);
  /// Whether \p Id holds a container's elements.
  bool isOwned(ObjectId Id) const {
    return isAllocatedObject(Id) && AreOwned[Id - FirstAllocatedObject];
  }

  Term load(Term Pointer, ir::Type Ty, bool IsBitField = false);
  void store(const ir::Node &N, Term Pointer, Term Stored);
  void copy(Term To, Term From, Term Bytes);
  void fill(Term To, Term Byte, Term Bytes);
  /// Makes the bytes a new input; the rest of the object if \p Bytes is 0.
  void havoc(Term Pointer, int64_t Bytes, HostInput Description);

private:
  Term loadIndexed(const Target &From, ir::Type Ty);

  Escapes &Unseen;
  /// For each allocated object.
  std::vector<bool> AreOwned;
};

} // namespace smemlint

#endif
