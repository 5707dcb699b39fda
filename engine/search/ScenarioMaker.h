// Turns a launch over unknown inputs into a few concrete scenarios.

#ifndef SMEMLINT_ENGINE_SEARCH_SCENARIOMAKER_H
#define SMEMLINT_ENGINE_SEARCH_SCENARIOMAKER_H

#include "engine/search/InputSearch.h"
#include "engine/search/Scenario.h"
#include <set>

namespace smemlint {

/// One way through the host's choices that shape a launch: a `case`, an option
/// or its default, a clamp. The code provides for each, so each must work.
struct Variant {
  std::vector<Term> Choices;
  /// A choice that rests on a lost value may make it a combination that the
  /// program never makes.
  Assumptions Assumed;
  /// Inputs that lead to it.
  InputValues Seed;
};

/// Whether all that the guards of \p Way admit can really happen.
inline bool hasKnownGuards(const HostLaunch &Launch, const Variant &Way) {
  return !Launch.Assumed.affects(Aspect::Guards) &&
         !Way.Assumed.affects(Aspect::Guards);
}

class ScenarioMaker {
public:
  /// Whether scenarios keep to the grids and blocks that CUDA accepts. Only
  /// those that do can be run.
  enum Shapes : uint8_t { ValidShapes, AnyShapes };

  ScenarioMaker(const Program &Linked, const HostLaunch &Launch,
                InputSearch &Search, Shapes Admitted = ValidShapes);

  /// Whether the guards that do not bear on the launch contradict each other.
  bool isDeadCode();

  /// Empty if no input reaches the launch with a valid shape. Unless
  /// \p WantsAll, only the first is sought.
  std::vector<Variant> variants(bool WantsAll);

  /// Not for Boundary or Huge.
  std::optional<Scenario> make(const Variant &Way, Purpose Aim);

  std::vector<Scenario> boundaries(const Variant &Way);

  /// The smallest scenario whose size passes \p LimitBytes, if there is one.
  std::optional<Scenario> exceeding(const Variant &Way, uint64_t LimitBytes);

private:
  /// A guard above this is there against overflow, and promises nothing.
  static constexpr int64_t MaxMeaningfulBound = 1 << 20;

  /// What some terms are made of once their choices are made.
  struct Flow {
    /// The conditions of the choices, as made, outermost first.
    std::vector<Term> Choices;
    std::set<Term> Inputs;
    uint64_t Signature = 0;
  };

  Flow flowOf(llvm::ArrayRef<Term> Roots);
  void prefer(Purpose Aim);
  int64_t preferredSize(Purpose Aim, Term Input, unsigned Rank) const;
  bool solve(llvm::ArrayRef<Term> Choices, bool MayAskSolver);
  bool reach(const Variant &Way, Purpose Aim);
  bool holds(llvm::ArrayRef<Term> Conditions);
  bool isSize(Term Input) const;
  void requireValidShape();

  // ScenarioBounds.cpp
  bool isBoundedByGuard();
  std::optional<int64_t> largestAdmitted(const Variant &Way, Term Input);

  // ScenarioSnapshot.cpp
  int64_t optInPlusOne(Term State);
  void passArguments(Scenario &Made, std::set<Term> &Named);
  void noteFreedom(Scenario &Made);
  Scenario snapshot(const Variant &Way, Purpose Aim);

  const Program &Linked;
  const HostLaunch &Launch;
  InputSearch &Search;
  TermPool &Terms;
  Valuation &Values;
  const Shapes Admitted;

  /// The block and the size; then also the grid and the integer arguments.
  std::vector<Term> Shape, Everything;
  /// Everything but the grid, whose rounding up is no case of its own.
  std::vector<Term> Varied;
  /// How many of the block's extents are plain inputs.
  unsigned FreeAxes = 0;
  /// The guards that bear on Everything, and those that do not.
  std::vector<Term> Guards, OtherGuards;
  /// What CUDA asks of any launch.
  std::vector<Term> Validity;
  std::vector<Term> Inputs, BlockInputs, GridInputs, ShapeInputs;
};

} // namespace smemlint

#endif
