// Finds inputs that meet the host's guards and stay near preferred values.
//
// A local search over round numbers settles nearly all real guards in
// microseconds, and its witnesses read well. Z3 gets what it cannot settle.

#ifndef SMEMLINT_ENGINE_SEARCH_INPUTSEARCH_H
#define SMEMLINT_ENGINE_SEARCH_INPUTSEARCH_H

#include "engine/search/Solver.h"
#include <unordered_map>

namespace smemlint {

/// How hard a search tries.
enum class Effort : uint8_t { Glance, Local, Solver };

class InputSearch {
public:
  /// A brief search gives up early, and never asks Z3.
  explicit InputSearch(TermPool &Terms, bool IsBrief = false)
      : Terms(Terms), Values(Terms), IsBrief(IsBrief) {}

  TermPool &terms() { return Terms; }
  /// The inputs that the search starts from, and ends with.
  Valuation &values() { return Values; }

  uint64_t work() const;

  /// Changes values() until all \p Conditions hold, with no overflow in those
  /// that are not Bool.
  Satisfiable solve(llvm::ArrayRef<Term> Conditions, Effort HowHard);

  /// The inputs below \p T, oldest first.
  const std::vector<Term> &inputsOf(Term T);

  /// Splits \p Conditions into groups that share no input.
  std::vector<std::vector<Term>> partition(llvm::ArrayRef<Term> Conditions);

private:
  double cost(Term Condition);
  double cost(llvm::ArrayRef<Term> Conditions);
  llvm::SmallVector<int64_t, 64> candidates(Term Input,
                                            llvm::ArrayRef<int64_t> Seen);
  bool improve(Term Unmet, llvm::ArrayRef<Term> Conditions);
  bool scaleTogether(llvm::ArrayRef<Term> Inputs,
                     llvm::ArrayRef<Term> Conditions);
  bool searchLocally(llvm::ArrayRef<Term> Conditions);
  Satisfiable solveGroup(llvm::ArrayRef<Term> Conditions, bool MayAskSolver);

  TermPool &Terms;
  Valuation Values;
  const bool IsBrief;
  /// The search gives up when Values.work() passes this.
  uint64_t Deadline = 0;
  /// Of the conditions in the present search, by term; 1 if absent.
  llvm::DenseMap<uint32_t, double> Weights;
  std::unordered_map<uint32_t, std::vector<Term>> Supports;
  /// What Z3 said of each group of conditions.
  std::map<std::vector<Term>, std::pair<Satisfiable, InputValues>> Answers;
};

} // namespace smemlint

#endif
