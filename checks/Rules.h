// The checks: short questions put to one scenario and one block's events.

#ifndef SMEMLINT_CHECKS_RULES_H
#define SMEMLINT_CHECKS_RULES_H

#include "checks/Evidence.h"

namespace smemlint {

/// A fault in one scenario. Whether it is definite depends on the others.
struct Candidate {
  Finding Report;
  /// The same for this fault in any scenario of the launch.
  uint64_t Key = 0;
  /// No assumption about unknown data is needed for it.
  bool IsSure = false;
  /// Another candidate has the same root, and speaks for both.
  bool IsEcho = false;

  /// What a scenario must have run for the fault's absence there to count.
  struct Need {
    uint64_t SiteKey;
    unsigned Times, Lanes;
  };
  llvm::SmallVector<Need, 2> Needs;
  /// A read of what another thread just wrote, where no two threads' writes
  /// collide: the indices work as meant, and only the barrier is missing.
  bool IsHandOver = false;
};

using Candidates = std::vector<Candidate>;

/// cuda-smem-over-limit and cuda-smem-missing-opt-in. Needs no block.
void checkLimits(const Evidence &Seen, Candidates &Found);
/// cuda-smem-missing-size, cuda-smem-size-in-elements, and what is left of
/// cuda-smem-out-of-bounds past the end of dynamic memory.
void checkDynamicSize(const Evidence &Seen, Candidates &Found);
void checkOutOfBounds(const Evidence &Seen, Candidates &Found);
void checkMisaligned(const Evidence &Seen, Candidates &Found);
/// cuda-smem-race and cuda-implicit-warp-sync.
void checkRaces(const Evidence &Seen, Candidates &Found);
void checkOverlap(const Evidence &Seen, Candidates &Found);
void checkUninitialized(const Evidence &Seen, Candidates &Found);
void checkDivergentBarrier(const Evidence &Seen, Candidates &Found);

/// Keys for the faults that belong to a launch and not to a site.
constexpr uint64_t LimitKey = 1, DynamicSizeKey = 2;

inline uint64_t keyOf(Check Id, uint64_t SiteKey) {
  return SiteKey * 31 + uint64_t(Id);
}

/// "Run at least twice" is enough to show what a loop's back edge does.
inline Candidate::Need needOf(const Site &At, unsigned Times = 1) {
  return {At.Key, std::min(Times, 2U), std::min(At.MostLanes, 2U)};
}

} // namespace smemlint

#endif
