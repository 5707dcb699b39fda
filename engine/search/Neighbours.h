// The scenarios around a witness, which tell whether its inputs matter.

#ifndef SMEMLINT_ENGINE_SEARCH_NEIGHBOURS_H
#define SMEMLINT_ENGINE_SEARCH_NEIGHBOURS_H

#include "engine/search/ScenarioMaker.h"

namespace smemlint {

/// Each keeps what the code provides for in the witness, and changes the rest:
/// the block, one input at a time, and then all sizes together.
class Neighbours {
public:
  enum class Varying : uint8_t { LostInputs, AllInputs };
  using Visitor = llvm::function_ref<bool(const Scenario &)>;

  /// They try to reach the site \p SiteKey, unless that is 0.
  Neighbours(ScenarioMaker &Maker, const Scenario &Witness, Varying Which,
             uint64_t SiteKey = 0);

  /// Stops at the first for which \p Visit returns true.
  bool anyOf(Visitor Visit);

  /// The witness, with the arguments that were lost left unknown.
  Scenario withoutGuesses();
  /// For Shapes::Any: whether CUDA accepts the shape for some neighbour. On
  /// Yes, the search's values are that neighbour's.
  Satisfiable findValidShape();

private:
  bool isVaried(Term Input) const;
  bool visit(InputValues Start, std::vector<Term> Demands, Visitor Visit);
  bool anyBlock(Visitor Visit);
  bool anyWithOneChange(Visitor Visit);
  bool anySize(Visitor Visit);
  bool anyLostChoice(Visitor Visit);

  ScenarioMaker &Maker;
  InputSpace &Space;
  const LaunchParts &Parts;
  TermPool &Terms;
  const Scenario &Witness;
  const Varying Which;
  /// What all of them meet, and what they try to.
  std::vector<Term> Kept;
  std::vector<std::vector<Term>> Wishes;
};

} // namespace smemlint

#endif
