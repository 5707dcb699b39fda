// Gathers the best example for each barrier, over all the runs of its kernel.

#ifndef SMEMLINT_ENGINE_PROFILE_BARRIERSURVEY_H
#define SMEMLINT_ENGINE_PROFILE_BARRIERSURVEY_H

#include "engine/device/BlockRun.h"
#include "engine/profile/BarrierUse.h"
#include <map>

namespace smemlint {

class BarrierSurvey {
public:
  /// Must come before a block runs that will be added.
  static void listen(Listeners &To);
  /// Also lists the barriers of \p Kernel that \p Run did not reach.
  void add(const LinkedFunction &Kernel, const BlockRun &Run);
  void add(const BarrierUse &Use);
  void merge(const BarrierSurvey &Other);

  /// By kernel, and then by place.
  std::vector<BarrierUse> uses() const;

private:
  std::map<std::tuple<SourceSpan, std::string, SourceSpan>, BarrierUse> Uses;
};

} // namespace smemlint

#endif
