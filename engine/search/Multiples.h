// Finds the signs that a launch's inputs have to be multiples of something.

#ifndef SMEMLINT_ENGINE_SEARCH_MULTIPLES_H
#define SMEMLINT_ENGINE_SEARCH_MULTIPLES_H

#include "engine/search/KernelInputs.h"
#include <set>

namespace smemlint {

/// Each sign becomes a condition, `x % m == 0`, on the launch's inputs.
class Multiples {
public:
  Multiples(TermPool &Terms, KernelInputs &Inputs)
      : Terms(Terms), Inputs(Inputs) {}

  /// A loop's body may use a whole step with no test of the bound:
  ///   for (int k = 0; k < depth; k += 32) sum += slab[k + lane];
  /// The conditions are those of its first two trips, and the terms from
  /// \p FirstOfBody on were made in them.
  void noteLoop(Term FirstTest, Term SecondTest, uint32_t FirstOfBody);
  /// A vector access to global memory has to be aligned:
  ///   float2 pair = ((const float2 *)(x + blockIdx.x * n))[i];
  void noteWideAccess(Term Offset, uint32_t AlignBytes);

  /// Adds the signs that stand in the terms themselves, and returns them all.
  std::vector<Term> finish();
  /// Says that an access is aligned; none if no input can change that. This
  /// comes after finish(), which would take its remainder for the code's own.
  Term isAligned(Term Offset, uint32_t AlignBytes);

private:
  Term divides(Term Divisor, Term Value);
  void add(Term Condition);
  void noteDivisions(uint32_t End);
  void noteStridedTests(uint32_t End);

  TermPool &Terms;
  KernelInputs &Inputs;
  /// Of loops: a step, and the distance from the start to the bound.
  std::vector<std::pair<Term, Term>> Steps;
  std::set<std::pair<Term, uint32_t>> WideAccesses;
  std::set<Term> Found;
};

} // namespace smemlint

#endif
