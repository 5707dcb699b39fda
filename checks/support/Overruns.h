// Accesses that leave their memory, for the three checks that name the cause.

#ifndef SMEMLINT_CHECKS_SUPPORT_OVERRUNS_H
#define SMEMLINT_CHECKS_SUPPORT_OVERRUNS_H

#include "checks/support/Sightings.h"
#include "engine/check/Fault.h"
#include "engine/device/RunningBlock.h"

namespace smemlint {

struct Overrun {
  Touch Access;
  /// No data keeps the thread from it.
  bool IsSure = false;
};

/// Dynamic memory has an end only if the launch says where.
class Overruns final : public Hears<KnownAccess>,
                       public Hears<DataIndexedAccess> {
public:
  /// One for each site and end of the array.
  const Sightings<Overrun> &all() const { return All; }

  void on(RunningBlock &Block, const KnownAccess &Event) override;
  void on(RunningBlock &Block, const DataIndexedAccess &Event) override;

private:
  void note(const Touch &Access, bool IsSure) {
    All.note(2 * uint64_t(Access.At) + (Access.OffsetBytes < 0),
             {Access, IsSure});
  }

  Sightings<Overrun> All;
};

/// The best example past the end of dynamic memory, if the launch gives any.
std::optional<Overrun> pastDynamicEnd(const Evidence &Seen);

/// A finding at the launch, with notes on its size and on \p Access.
Finding reportAtLaunch(const Evidence &Seen, const Check &By,
                       const Touch &Access, std::string Message,
                       std::string SizeNote);

/// Too little dynamic memory is one fault, whichever check names it in each
/// scenario.
Fault &addDynamicFault(const Evidence &Seen, const Check &By, Finding Report,
                       const Overrun &Example, CheckResults &Found);

} // namespace smemlint

#endif
