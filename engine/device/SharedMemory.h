// A block's shared memory: its values, and who touched each byte last.

#ifndef SMEMLINT_ENGINE_DEVICE_SHAREDMEMORY_H
#define SMEMLINT_ENGINE_DEVICE_SHAREDMEMORY_H

#include "engine/device/LaneArithmetic.h"
#include "engine/device/OverlapDetector.h"
#include "engine/device/RaceDetector.h"

namespace smemlint {

class SharedMemory {
public:
  SharedMemory(const KernelCall &Call, BlockRun &Run);

  AccessLog Log;
  RaceDetector Races;
  /// No read counts as unwritten any more, nor does any so far.
  bool DistrustsUnwritten = false;

  LaneValue addressOfVariable(const LinkedGlobal &Variable);
  /// Null if \p Object is not shared.
  ShadowObject *find(ObjectId Object) { return ByObject.lookup(Object); }
  ShadowObject &objectOf(PieceId Through) { return *PieceObjects[Through]; }

  /// Makes \p Pointer, which \p Lanes hold, a new piece.
  PieceId name(const LaneValue &Pointer, const LaneMask &Lanes,
               llvm::StringRef Name, Place Where);

  /// Performs \p Access, and returns what it read. For an asynchronous write,
  /// the caller lands the access, whose number is Log.now() beforehand.
  LaneValue perform(ShadowObject &In, SharedAccess Access,
                    bool IsAsync = false);

  /// \p In may have been changed, and if \p MayInitialise also filled.
  void clobber(ShadowObject &In, bool MayInitialise = true);
  void clobberAll();
  /// Clobbers what has been written since \p Time.
  void clobberChangedSince(uint32_t Time);

  /// \p Value leaves the block at \p Use, in \p Lanes.
  void noteUse(const LaneValue &Value, const LaneMask &Lanes,
               const Guard *Guards, SiteId Use);

  void endEpoch();
  void finish();

private:
  // SharedMemory.cpp
  ShadowObject &addObject(ObjectId Object);
  void prepareCells(ShadowObject &In, int64_t EndBytes, uint64_t LowBits);
  void write(ShadowObject &In, uint32_t Id, const LaneMask &Lanes,
             bool IsAsync);
  void update(ShadowObject &In, uint32_t Id, const LaneMask &Lanes);
  LaneValue performBlind(ShadowObject &In, uint32_t Id, const LaneMask &Lanes);

  // SharedReads.cpp
  LaneValue read(ShadowObject &In, uint32_t Id, const LaneMask &Lanes);
  void noteReaders(ShadowObject &In, uint32_t Id, const LaneMask &Lanes);
  uint32_t noteUnwritten(Touch Read, const Guard *Guards);

  // SharedBounds.cpp
  /// Returns the lanes whose address is known and can be shadowed.
  LaneMask checkPlacement(ShadowObject &In, uint32_t Id);
  void checkAlignment(const ShadowObject &In, uint32_t Id,
                      const LaneMask &Lanes);
  void checkBlindBounds(const ShadowObject &In, uint32_t Id,
                        const LaneMask &Lanes);
  void noteOutOfBounds(Touch Access, bool IsSure);
  void noteFootprint(Touch Access, uint8_t Traits);

  BlockRun &Run;
  unsigned NumLanes;
  LaneArithmetic Math;
  OverlapDetector Overlaps;
  std::deque<ShadowObject> Objects;
  llvm::DenseMap<ObjectId, ShadowObject *> ByObject;
  std::vector<ShadowObject *> PieceObjects = {nullptr};
  llvm::DenseMap<const LinkedGlobal *, PieceId> Roots;
  bool AllMayBeWritten = false;

  /// Numbered from 1, with whether each read is sure to happen.
  std::vector<std::pair<Touch, bool>> UnwrittenReads = {{}};
  llvm::DenseMap<std::pair<SiteId, unsigned>, uint32_t> UnwrittenBySite;
};

/// Whether data may keep a thread with these guards from a faulty address.
inline bool mayBeKeptOut(uint8_t Traits) {
  return Traits & (Switches | Bounds | Elects | IsLost);
}

} // namespace smemlint

#endif
