// Moves one input at a time to an edge: the largest value that the guards
// admit, or the smallest that passes a limit.

#ifndef SMEMLINT_ENGINE_SEARCH_EDGESEARCH_H
#define SMEMLINT_ENGINE_SEARCH_EDGESEARCH_H

#include "engine/search/InputSpace.h"

namespace smemlint {

/// It starts from the search's present values, which must reach the launch.
class EdgeSearch {
public:
  /// It keeps to \p Choices.
  EdgeSearch(InputSpace &Space, llvm::ArrayRef<Term> Choices)
      : Space(Space), Parts(Space.parts()), Choices(Choices),
        Terms(Space.search().terms()), Values(Space.search().values()) {}

  /// Calls \p Visit with each guarded input in turn at its largest round value.
  void forEachLargestAdmitted(llvm::function_ref<void(Term)> Visit);
  /// Raises an input until the size passes \p LimitBytes, and returns it; or
  /// none if no input can.
  Term passLimit(uint64_t LimitBytes);

private:
  bool isAdmitted();
  bool isBoundedByGuard();
  std::optional<int64_t> largestAdmitted(Term Input);

  InputSpace &Space;
  const LaunchParts &Parts;
  llvm::ArrayRef<Term> Choices;
  TermPool &Terms;
  Valuation &Values;
};

} // namespace smemlint

#endif
