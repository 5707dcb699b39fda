// The unit of every budget.

#ifndef SMEMLINT_ENGINE_INTERP_STEPCOUNTER_H
#define SMEMLINT_ENGINE_INTERP_STEPCOUNTER_H

#include <cstdint>

namespace smemlint {

/// Counts operations run and values merged. A budget in steps, unlike one in
/// seconds, gives the same result on any machine.
class StepCounter {
public:
  void add(uint64_t Steps = 1) { Count += Steps; }
  uint64_t count() const { return Count; }

private:
  uint64_t Count = 0;
};

} // namespace smemlint

#endif
