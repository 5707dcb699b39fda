// Turns a launch over unknown inputs into a few concrete scenarios.

#ifndef SMEMLINT_ENGINE_SEARCH_SCENARIOMAKER_H
#define SMEMLINT_ENGINE_SEARCH_SCENARIOMAKER_H

#include "engine/search/InputSpace.h"
#include "engine/search/Variant.h"

namespace smemlint {

class ScenarioMaker {
public:
  ScenarioMaker(const Program &Linked, const HostLaunch &Launch,
                InputSearch &Search, Shapes Admitted = Shapes::Valid)
      : Linked(Linked), Launch(Launch), Search(Search), Terms(Search.terms()),
        Values(Search.values()), Space(Launch, Search, Admitted),
        Parts(Space.parts()) {}

  /// Whether the guards that do not bear on the launch contradict each other.
  bool isDeadCode();

  /// Empty if no input reaches the launch with a valid shape. Unless
  /// \p WantsAll, only the first is sought.
  std::vector<Variant> variants(bool WantsAll);

  /// Not for Boundary or Huge.
  std::optional<Scenario> make(const Variant &Way, Purpose Aim);

  /// For Shapes::Any: whether it is proved that CUDA refuses the shape for
  /// every input of \p Way.
  bool hasNoValidShape(const Variant &Way);
  /// False only if the guards are proved to allow no more than one thread.
  bool mayHaveSeveralThreads();

  std::vector<Scenario> boundaries(const Variant &Way);

  /// The smallest scenario whose size passes \p LimitBytes, if there is one.
  std::optional<Scenario> exceeding(const Variant &Way, uint64_t LimitBytes);

private:
  void prefer(Purpose Aim);
  int64_t preferredSize(Purpose Aim, Term Input, unsigned Rank) const;
  bool reach(const Variant &Way, Purpose Aim);

  const Program &Linked;
  const HostLaunch &Launch;
  InputSearch &Search;
  TermPool &Terms;
  Valuation &Values;
  InputSpace Space;
  const LaunchParts &Parts;
};

} // namespace smemlint

#endif
