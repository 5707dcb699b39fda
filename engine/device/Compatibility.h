// Whether two threads can both be where their guards say that they are.

#ifndef SMEMLINT_ENGINE_DEVICE_COMPATIBILITY_H
#define SMEMLINT_ENGINE_DEVICE_COMPATIBILITY_H

#include "engine/device/Derivation.h"

namespace smemlint {

enum class Compatibility : uint8_t { None, Unknown, Sure };

/// Serves one block, whose questions share a budget.
class DataSearch {
public:
  /// Whether some data lets one lane pass \p A while another passes \p B, and
  /// also meets \p Further.
  Compatibility compatibility(const Guard *A, unsigned LaneA, const Guard *B,
                              unsigned LaneB,
                              llvm::ArrayRef<Demand> Further = {});

  /// False only if a full search found no data that meets \p Wanted.
  bool mayMeet(const Demand &Wanted);

private:
  /// About a hundredth of a second.
  static constexpr unsigned MaxSearchSteps = 2'000'000;
  unsigned StepsLeft = MaxSearchSteps;
};

} // namespace smemlint

#endif
