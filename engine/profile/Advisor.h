// Profiles launches, and advises on how they use memory.

#ifndef SMEMLINT_ENGINE_PROFILE_ADVISOR_H
#define SMEMLINT_ENGINE_PROFILE_ADVISOR_H

#include "engine/check/Evidence.h"
#include "engine/profile/LaunchProfile.h"
#include <map>

namespace smemlint {

/// Serves one instantiation. It runs its own blocks on its own budget, so
/// that asking for advice takes nothing from the search for faults.
class Advisor {
public:
  Advisor(const Program &Linked, CheckList Checks)
      : Linked(Linked), Checks(Checks) {}

  /// Returns nothing if the kernel rejects the scenario. Adds its cost to \p
  /// Work.
  std::optional<LaunchProfile>
  examine(Evidence Seen, std::vector<Finding> &Found, uint64_t &Work);

private:
  const Program &Linked;
  CheckList Checks;
  std::map<KernelCall, std::optional<LaunchProfile>> Profiles;
};

} // namespace smemlint

#endif
