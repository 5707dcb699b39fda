// Keeps one example of a fault for each site that shows it.

#ifndef SMEMLINT_CHECKS_SUPPORT_SIGHTINGS_H
#define SMEMLINT_CHECKS_SUPPORT_SIGHTINGS_H

#include "llvm/ADT/MapVector.h"

namespace smemlint {

/// An Example has a member IsSure. A sure one replaces one that is not.
template <typename Example> class Sightings {
public:
  bool has(uint64_t Key) const { return Kept.contains(Key); }
  void note(uint64_t Key, const Example &New) {
    Example &Known = Kept.try_emplace(Key, New).first->second;
    if (New.IsSure && !Known.IsSure)
      Known = New;
  }

  /// Otherwise in the order that their sites first showed them.
  std::vector<Example> sureFirst() const {
    auto All = llvm::make_second_range(Kept);
    std::vector<Example> Sorted(All.begin(), All.end());
    std::ranges::stable_partition(Sorted, &Example::IsSure);
    return Sorted;
  }

private:
  llvm::MapVector<uint64_t, Example> Kept;
};

} // namespace smemlint

#endif
