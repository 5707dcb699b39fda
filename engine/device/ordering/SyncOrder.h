// The syncs of warps and groups since the last block barrier.

#ifndef SMEMLINT_ENGINE_DEVICE_ORDERING_SYNCORDER_H
#define SMEMLINT_ENGINE_DEVICE_ORDERING_SYNCORDER_H

#include "engine/device/LaneMask.h"
#include "llvm/ADT/STLExtras.h"
#include <vector>

namespace smemlint {

/// Time counts accesses. A sync at time T orders those numbered below T.
class SyncOrder {
public:
  /// Starts a new epoch.
  void clear() {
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

  std::array<std::vector<WarpSync>, MaxBlockThreads / WarpThreads> Warps;
  std::vector<std::pair<uint32_t, LaneMask>> Groups;
};

} // namespace smemlint

#endif
