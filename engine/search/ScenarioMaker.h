// Turns a launch over unknown inputs into concrete scenarios.

#ifndef SMEMLINT_ENGINE_SEARCH_SCENARIOMAKER_H
#define SMEMLINT_ENGINE_SEARCH_SCENARIOMAKER_H

#include "engine/search/KernelConditions.h"
#include "engine/search/ScenarioSnapshot.h"

namespace smemlint {

/// Where a search starts: large enough for several blocks and trips.
constexpr int64_t RoundSize = 1024;

/// Says which scenario is wanted. The host's guards always hold too.
struct Recipe {
  /// The search stays as near these values as it can.
  InputValues Start;
  std::vector<Term> Demands;
  /// Each is met if it can be, along with those before it.
  std::vector<std::vector<Term>> Wishes;
  /// Values known to meet the demands, in case the search finds none.
  const InputValues *Seed = nullptr;
  Effort HowHard = Effort::Local;
};

class ScenarioMaker {
public:
  ScenarioMaker(const Program &Linked, const HostLaunch &Launch,
                InputSearch &Search, Shapes Admitted = Shapes::Valid)
      : Linked(Linked), Launch(Launch), Search(Search), Terms(Search.terms()),
        Values(Search.values()), Space(Launch, Search, Admitted),
        Parts(Space.parts()) {}

  InputSpace &space() { return Space; }
  const KernelConditions &kernel() const { return Kernel; }

  /// Whether an input was found that reaches the launch. This comes first.
  bool isReachable();
  /// From now on, scenarios keep to what the kernel shows that it needs.
  void learn(KernelConditions Found) { Kernel = std::move(Found); }

  /// A scenario on round inputs for each way through the host's choices that
  /// shape the launch: a `case`, an option or its default, a clamp. Unless
  /// \p WantsAll, only the first is sought.
  std::vector<Scenario> variants(bool WantsAll);

  /// Every size at about \p Size, and every flag set.
  InputValues roundInputs(int64_t Size) const;
  /// The wishes that make a scenario ordinary, and its block several warps.
  std::vector<std::vector<Term>> ordinaryWishes() const;
  /// Whether the present values are ordinary.
  bool isOrdinary();

  /// On Yes, the search's values are those of the scenario.
  Satisfiable solve(const Recipe &Wanted);
  Scenario snapshot(LostArguments Lost = LostArguments::Guessed);
  std::optional<Scenario> make(const Recipe &Wanted);

  /// Gives values to the inputs of the guards that do not bear on the launch.
  /// Unset if those contradict each other, and the launch is dead code.
  std::optional<std::vector<WitnessInput>> otherInputs();
  /// False only if the guards are proved to allow no more than one thread.
  bool mayHaveSeveralThreads();

private:
  int64_t roundSize(Term Input, int64_t Size) const;
  std::vector<std::vector<Term>> launchWishes() const;
  void learnMultiples();

  const Program &Linked;
  const HostLaunch &Launch;
  InputSearch &Search;
  TermPool &Terms;
  Valuation &Values;
  InputSpace Space;
  const LaunchParts &Parts;
  KernelConditions Kernel = {.IsComplete = false};
  /// Values that reach the launch.
  InputValues Reaching;
  /// What ordinary inputs meet.
  std::vector<Term> Needs;
};

} // namespace smemlint

#endif
