// A block's shared variables, and the pieces that the author carves from them.

#ifndef SMEMLINT_ENGINE_DEVICE_SHAREDOBJECTS_H
#define SMEMLINT_ENGINE_DEVICE_SHAREDOBJECTS_H

#include "engine/device/RunningBlock.h"

namespace smemlint {

class SharedObjects {
public:
  explicit SharedObjects(RunningBlock &Block);

  LaneValue addressOfVariable(const LinkedGlobal &Variable);
  /// Null if \p Object is not shared.
  ShadowObject *find(ObjectId Object) { return ByObject.lookup(Object); }
  ShadowObject &objectOf(PieceId Through) { return *PieceObjects[Through]; }

  /// Makes \p Pointer, which \p Lanes hold, a new piece.
  PieceId name(const LaneValue &Pointer, const LaneMask &Lanes,
               llvm::StringRef Name, Place Where);

  /// \p In may have been changed, and if \p MayInitialise also filled.
  void havoc(ShadowObject &In, bool MayInitialise = true);
  void havocAll();
  /// Havocs what has been written since \p Time.
  void havocChangedSince(uint32_t Time);
  /// Whether bytes of \p In with no recorded write may be written all the same.
  bool mayBeWritten(const ShadowObject &In) const {
    return In.MayBeWritten || AllMayBeWritten;
  }

private:
  ShadowObject &addObject(ObjectId Object);

  RunningBlock &Block;
  std::deque<ShadowObject> Objects;
  llvm::DenseMap<ObjectId, ShadowObject *> ByObject;
  std::vector<ShadowObject *> PieceObjects = {nullptr};
  llvm::DenseMap<const LinkedGlobal *, PieceId> Roots;
  bool AllMayBeWritten = false;
};

} // namespace smemlint

#endif
