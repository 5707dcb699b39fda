// cuda-smem-race: threads of different warps, or a thread and a copy in flight.

#include "checks/support/RaceReport.h"

namespace smemlint {
namespace {

class Race final : public Check {
public:
  Race()
      : Check("cuda-smem-race",
              "Two threads touch one shared address with no barrier between",
              Severity::Warning, FaultKind::Ordering, GpuEvidence::Hazard,
              FixKind::BlockBarrier,
              // A barrier that some threads miss, or pieces that overlap by
              // mistake, make races that no further barrier cures.
              {{FaultKind::Divergence, YieldsTo::InBlock},
               {FaultKind::Overlap, YieldsTo::BetweenPieces}}) {}

  void listen(Listeners &To) const override { To.add<RaceFinder>(); }

  void checkBlock(const Evidence &Seen, CheckResults &Found) const override {
    for (const GroupedRace &One : groupByCure(Seen))
      if (One.What.CrossesWarps)
        addRace(Seen, *this, One, "; there is no barrier between them", Found);
  }
};

} // namespace

std::unique_ptr<Check> makeRace() { return std::make_unique<Race>(); }

} // namespace smemlint
