#include "engine/profile/WarpCost.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

namespace smemlint {

llvm::SmallVector<int64_t, WarpThreads> WarpRequest::distinctOffsets() const {
  llvm::SmallVector<int64_t, WarpThreads> Sorted;
  for (unsigned Lane = 0; Lane < WarpThreads; ++Lane)
    if (has(Lane))
      Sorted.push_back(Offsets[Lane]);
  llvm::sort(Sorted);
  Sorted.erase(llvm::unique(Sorted), Sorted.end());
  return Sorted;
}

Transfers unitsTouched(const WarpRequest &Request, int64_t UnitBytes) {
  auto Offsets = Request.distinctOffsets();
  Transfers Units = {
      0, llvm::divideCeil(Offsets.size() * Request.WidthBytes, UnitBytes)};
  // An access is aligned to its width, and so lies within one unit.
  std::optional<int64_t> Last;
  for (int64_t Offset : Offsets) {
    int64_t Unit = llvm::divideFloorSigned(Offset, UnitBytes);
    Units.Taken += std::exchange(Last, Unit) != Unit;
  }
  return Units;
}

/// Whether each lane has the address of the one \p Distance away in its quad.
static bool sharesInPairs(const WarpRequest &Request, unsigned Distance) {
  return llvm::all_of(llvm::seq(WarpThreads), [&](unsigned Lane) {
    unsigned Other = Lane ^ Distance;
    return !Request.has(Lane) || !Request.has(Other) ||
           Request.Offsets[Lane] == Request.Offsets[Other];
  });
}

/// The banks serve 128 bytes at a time, so wide accesses go by half or quarter
/// warps. Loads in which lanes pair up get twice the lanes, as the measurements
/// in testdata/advice show.
static unsigned lanesServedTogether(const WarpRequest &Request) {
  if (Request.WidthBytes <= BankBytes)
    return WarpThreads;
  unsigned Lanes = NumBanks * BankBytes / Request.WidthBytes;
  bool IsPaired = !Request.IsWrite &&
                  (sharesInPairs(Request, 1) || sharesInPairs(Request, 2));
  return IsPaired ? 2 * Lanes : Lanes;
}

/// A wide access is aligned, so two that share a bank share their first one.
static BankUse banksUsedBy(const WarpRequest &Request, unsigned FirstLane,
                           unsigned NumLanes) {
  auto WordOf = [&](unsigned Lane) {
    return llvm::divideFloorSigned(Request.Offsets[Lane], BankBytes);
  };
  BankUse Use;
  std::array<llvm::SmallVector<uint8_t, WarpThreads>, NumBanks> Askers;
  for (unsigned Lane = FirstLane; Lane < FirstLane + NumLanes; ++Lane) {
    unsigned Bank = WordOf(Lane) & (NumBanks - 1);
    auto &Own = Askers[Bank];
    if (!Request.has(Lane) || llvm::any_of(Own, [&](unsigned Other) {
          return WordOf(Other) == WordOf(Lane);
        }))
      continue;
    Own.push_back(Lane);
    if (unsigned Ways = Own.size(); Ways > Use.Ways)
      Use = {{Ways, 1}, Ways, Own[0], Own[Ways > 1]};
  }
  return Use;
}

BankUse banksUsed(const WarpRequest &Request) {
  BankUse Worst;
  Transfers Wavefronts;
  unsigned Together = lanesServedTogether(Request);
  for (unsigned First = 0; First < WarpThreads; First += Together) {
    BankUse Part = banksUsedBy(Request, First, Together);
    Wavefronts += Part.Wavefronts;
    if (Part.Ways > Worst.Ways)
      Worst = Part;
  }
  Worst.Wavefronts = Wavefronts;
  return Worst;
}

} // namespace smemlint
