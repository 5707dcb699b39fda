// What a check says about one scenario.

#ifndef SMEMLINT_ENGINE_CHECK_FAULT_H
#define SMEMLINT_ENGINE_CHECK_FAULT_H

#include "engine/check/Evidence.h"

namespace smemlint {

/// What makes a fault definite, where free inputs could have other values.
enum class Standard : uint8_t {
  /// It also shows at the smallest round inputs that run its accesses, and at
  /// larger ones.
  EverySize,
  /// The same; or else it shows in the same way at two different sizes of
  /// dynamic memory, and so is a fault of the formula.
  TwoSizes,
  /// One launch on ordinary inputs shows it. Inputs that do not show it do not
  /// clear it.
  OneLaunch,
  /// The same, and an odd count is ordinary too.
  AnyCount
};

/// A fault in one scenario. engine/verdict decides whether it becomes a
/// definite finding, a possible one or none.
struct Fault {
  const Check *By;
  Finding Report;
  /// The same for this fault in any scenario of the launch.
  uint64_t Key = 0;
  /// The accesses that take part, the one at fault first.
  llvm::SmallVector<Touch, 2> Accesses;

  /// What has to be right for the fault to be real.
  Aspect RestsOn = Aspect::BlockShape;
  /// The assumptions that it depends on. The check adds its own, and the
  /// verdict those of the scenario that affect RestsOn.
  Assumptions Doubts;
  /// Another fault has the same root, and speaks for both.
  bool IsDuplicate = false;

  Standard Proof = Standard::EverySize;
  /// What a scenario must have run for the fault's absence there to count.
  struct Need {
    uint64_t SiteKey;
    unsigned Times, Lanes;
    LoopSet Repeated = 0;
  };
  llvm::SmallVector<Need, 2> Needs;

  FaultKind kind() const { return By->Kind; }
  bool isSure() const { return Doubts.empty(); }
  /// Unless \p HappensOnAnyData, it depends on what memory happens to hold.
  void doubtData(bool HappensOnAnyData) {
    if (!HappensOnAnyData)
      Doubts.add(Assumption::ParticularData, {});
  }
  /// Another scenario clears it only by running \p At with several threads, and
  /// as often. Twice is enough to show what a loop's back edge does.
  void needsThreadsAt(const Site &At, unsigned Times = 1) {
    Needs.push_back({At.Key, std::min(Times, 2U), std::min(At.MostLanes, 2U),
                     Times > 1 ? At.Repeated : 0});
  }
  /// Another scenario clears it only by running \p At at all.
  void needsRunOf(const Site &At) { Needs.push_back({At.Key, 1, 1}); }
};

struct CheckResults {
  std::vector<Fault> Faults;
  /// Where a check could not decide, and gave up.
  Assumptions Assumed;

  /// \p Identity tells the fault from others of its kind in the launch.
  Fault &add(const Check &By, Finding Report, uint64_t Identity,
             llvm::ArrayRef<Touch> Accesses = {}) {
    return Faults.emplace_back(Fault{&By, std::move(Report),
                                     Identity * 31 + uint64_t(By.Kind),
                                     llvm::to_vector<2>(Accesses)});
  }
};

} // namespace smemlint

#endif
