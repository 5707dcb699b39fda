// Performs accesses on shadow memory, which holds each shared byte's value and
// who touched it last.

#ifndef SMEMLINT_ENGINE_DEVICE_SHAREDMEMORY_H
#define SMEMLINT_ENGINE_DEVICE_SHAREDMEMORY_H

#include "engine/device/LaneArithmetic.h"
#include "engine/device/SharedReader.h"

namespace smemlint {

class SharedMemory {
public:
  SharedMemory(RunningBlock &Block, SharedObjects &Objects, Ordering &Order)
      : Block(Block), Log(Block.log()), Objects(Objects), Order(Order),
        Math(Block.numLanes()), Conflicts(Block, Order),
        Reader(Block, Objects, Order) {}

  SharedObjects &objects() { return Objects; }
  SharedReader &reader() { return Reader; }

  /// Performs \p Access, and returns what it read. An asynchronous write is in
  /// flight until the Ordering sees a wait for it.
  LaneValue perform(ShadowObject &In, SharedAccess Access,
                    bool IsAsync = false);

private:
  void write(ShadowObject &In, uint32_t Id, const LaneMask &Lanes,
             bool IsAsync);
  void update(ShadowObject &In, uint32_t Id, const LaneMask &Lanes);
  LaneValue performAtDataIndex(ShadowObject &In, uint32_t Id,
                               const LaneMask &Lanes);

  RunningBlock &Block;
  AccessLog &Log;
  SharedObjects &Objects;
  Ordering &Order;
  const LaneArithmetic Math;
  const ConflictProbe Conflicts;
  SharedReader Reader;
};

} // namespace smemlint

#endif
