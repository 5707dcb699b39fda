// Which accesses the barriers so far have ordered before which threads.

#ifndef SMEMLINT_ENGINE_DEVICE_SYNCORDER_H
#define SMEMLINT_ENGINE_DEVICE_SYNCORDER_H

#include "engine/device/LaneMask.h"
#include "llvm/ADT/STLExtras.h"
#include <vector>

namespace smemlint {

/// Time counts accesses. A sync at time T orders those numbered below T. An
/// *epoch* is the time between two block barriers.
class SyncOrder {
public:
  uint32_t epochStart() const { return EpochStart; }
  unsigned epoch() const { return Epoch; }

  void syncBlock(uint32_t Time) {
    EpochStart = Time;
    ++Epoch;
    Groups.clear();
    for (std::vector<WarpSync> &Syncs : Warps)
      Syncs.clear();
  }

  void syncGroup(uint32_t Time, const LaneMask &Members) {
    auto Later = llvm::partition_point(
        Groups, [&](const auto &Group) { return Group.first <= Time; });
    Groups.emplace(Later, Time, Members);
  }

  /// A shuffle or vote is no memory barrier, but a thread has done its reads
  /// when it hands their values over; hence \p OnlyReads.
  void syncWarp(uint32_t Time, unsigned Warp, uint32_t Members,
                bool OnlyReads) {
    std::vector<WarpSync> &Syncs = Warps[Warp];
    if (!Syncs.empty() && Syncs.back().Time == Time &&
        Syncs.back().Members == Members && Syncs.back().OnlyReads == OnlyReads)
      return;
    Syncs.push_back({Time, Members, OnlyReads});
  }

  /// Whether a sync of both lanes lies between two times of this epoch.
  bool separates(uint32_t From, uint32_t To, unsigned A, unsigned B,
                 bool FirstIsRead) const {
    if (A / WarpThreads == B / WarpThreads) {
      uint32_t Pair = 1U << A % WarpThreads | 1U << B % WarpThreads;
      for (const WarpSync &Sync : llvm::reverse(Warps[A / WarpThreads])) {
        if (Sync.Time <= From)
          break;
        if (Sync.Time <= To && (Sync.Members & Pair) == Pair &&
            (FirstIsRead || !Sync.OnlyReads))
          return true;
      }
    }
    for (const auto &[Time, Members] : llvm::reverse(Groups)) {
      if (Time <= From)
        break;
      if (Time <= To && Members.has(A) && Members.has(B))
        return true;
    }
    return false;
  }

private:
  struct WarpSync {
    uint32_t Time, Members;
    bool OnlyReads;
  };

  uint32_t EpochStart = 1;
  unsigned Epoch = 0;
  std::array<std::vector<WarpSync>, MaxBlockThreads / WarpThreads> Warps;
  std::vector<std::pair<uint32_t, LaneMask>> Groups;
};

} // namespace smemlint

#endif
