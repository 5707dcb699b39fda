// The inputs of one launch, and the conditions that they must meet.

#ifndef SMEMLINT_ENGINE_SEARCH_INPUTSPACE_H
#define SMEMLINT_ENGINE_SEARCH_INPUTSPACE_H

#include "engine/search/InputSearch.h"
#include "engine/search/Scenario.h"
#include <set>

namespace smemlint {

/// A guard above this is there against overflow, and promises nothing.
constexpr int64_t MaxMeaningfulBound = 1 << 20;

/// Whether inputs keep to the grids and blocks that CUDA accepts. Only those
/// that do can be run.
enum class Shapes : uint8_t { Valid, Any };

/// A launch's terms, by the part that they play.
struct LaunchParts {
  /// The block and the size; then also the grid and the integer arguments.
  std::vector<Term> Shape, Everything;
  /// Everything but the grid, whose rounding up is no case of its own. Only
  /// the block, if the search is about shapes.
  std::vector<Term> Varied;
  /// How many of the block's extents are plain inputs.
  unsigned FreeAxes = 0;
  /// The guards that bear on Everything, and those that do not.
  std::vector<Term> Guards, OtherGuards;
  /// What CUDA asks of any launch.
  std::vector<Term> Validity;
  /// What Validity leaves out if any shape is admitted.
  std::vector<Term> ValidShape;
  std::vector<Term> Inputs, BlockInputs, GridInputs, ShapeInputs;
};

/// What some terms are made of once their choices are made.
struct ChosenFlow {
  /// The conditions of the choices, as made, outermost first.
  std::vector<Term> Choices;
  std::set<Term> Inputs;
  uint64_t Signature = 0;
};

/// All its questions are about the search's present values.
class InputSpace {
public:
  InputSpace(const HostLaunch &Launch, InputSearch &Search, Shapes Admitted);

  const HostLaunch &launch() const { return Launch; }
  const LaunchParts &parts() const { return Parts; }
  Shapes shapes() const { return Admitted; }
  InputSearch &search() { return Search; }

  /// Whether \p Input is an integer that may count something.
  bool isSize(Term Input) const;
  bool holds(llvm::ArrayRef<Term> Conditions);
  ChosenFlow flowOf(llvm::ArrayRef<Term> Roots);
  /// Changes the values until they reach the launch by way of \p Choices.
  bool solve(llvm::ArrayRef<Term> Choices, bool MayAskSolver);

private:
  void requireValidShape();

  const HostLaunch &Launch;
  InputSearch &Search;
  TermPool &Terms;
  Valuation &Values;
  const Shapes Admitted;
  LaunchParts Parts;
};

} // namespace smemlint

#endif
