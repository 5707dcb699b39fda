// What one warp's request costs the memory system.

#ifndef SMEMLINT_ENGINE_PROFILE_WARPCOST_H
#define SMEMLINT_ENGINE_PROFILE_WARPCOST_H

#include "engine/ir/ArchLimits.h"
#include "llvm/ADT/SmallVector.h"
#include <array>

namespace smemlint {

constexpr int64_t SectorBytes = 32, LineBytes = 128;
constexpr int64_t NumBanks = 32, BankBytes = 4;
/// The most that one thread moves in one instruction.
constexpr uint32_t WidestAccessBytes = 16;

/// One load or store instruction, as one warp runs it.
struct WarpRequest {
  /// Bit I is set if lane I takes part.
  uint32_t Members = 0;
  uint32_t WidthBytes = 0;
  bool IsWrite = false;
  /// From a start that is aligned to a line.
  std::array<int64_t, WarpThreads> Offsets = {};

  bool has(unsigned Lane) const { return Members >> Lane & 1; }
  /// In rising order.
  llvm::SmallVector<int64_t, WarpThreads> distinctOffsets() const;
};

/// A count, and what the same bytes would take if they were laid out ideally.
struct Transfers {
  uint64_t Taken = 0, Fewest = 0;

  Transfers &operator+=(const Transfers &More) {
    Taken += More.Taken;
    Fewest += More.Fewest;
    return *this;
  }
  /// An odd pitch costs rows of floats a fifth more: a sector in most warps.
  bool isWasteful() const { return Taken > Fewest && 5 * Taken >= 6 * Fewest; }
};

/// The aligned runs of \p UnitBytes of global memory that \p Request touches.
Transfers unitsTouched(const WarpRequest &Request, int64_t UnitBytes);

struct BankUse {
  Transfers Wavefronts;
  /// The most different words that lanes served together want of one bank.
  unsigned Ways = 0;
  /// If Ways > 1: two of those lanes.
  unsigned FirstLane = 0, SecondLane = 0;
};

BankUse banksUsed(const WarpRequest &Request);

} // namespace smemlint

#endif
