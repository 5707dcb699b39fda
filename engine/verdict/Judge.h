// Decides whether a fault is definite. It stands on one witness, which has to
// be real and ordinary; Standard says what else each kind of fault needs.

#ifndef SMEMLINT_ENGINE_VERDICT_JUDGE_H
#define SMEMLINT_ENGINE_VERDICT_JUDGE_H

#include "engine/search/Neighbours.h"
#include "engine/verdict/Trial.h"

namespace smemlint {

/// Serves one launch.
class Judge {
public:
  using Runner = std::function<Trial(const Scenario &, Blocks HowMany)>;

  Judge(ScenarioMaker &Maker, Runner Run) : Maker(Maker), Run(std::move(Run)) {}

  /// Adds to each fault of \p Witness the doubts that keep it from being
  /// definite. Returns false if the inputs are not what the kernel was written
  /// for: they overrun its memory, say, where others do not.
  bool judge(Trial &Witness);

  /// The nearest scenario that the kernel was written for, if \p Witness is
  /// not.
  std::optional<Scenario> findFitting(const Trial &Witness) {
    return nearestFitting(Witness, nullptr);
  }

  /// Such a scenario for each race of \p Witness that only its inputs keep from
  /// being definite, if one shows that race.
  std::vector<Scenario> findBetterWitnesses(const Trial &Witness);

private:
  /// If \p Shown is set, the scenario has to show that fault.
  std::optional<Scenario> nearestFitting(const Trial &Witness,
                                         const Fault *Shown);
  const Trial &trialOf(const Scenario &Given, Blocks HowMany);
  void doubtIfCleared(Fault &Found, const Trial &Witness,
                      Neighbours::Varying Which);
  bool isFaultOfFormula(const Fault &Found, const Trial &Witness);
  void judgeBySizes(Fault &Found, const Trial &Witness);

  ScenarioMaker &Maker;
  Runner Run;
  std::map<std::tuple<KernelCall, Dim3, Blocks>, Trial> Tried;
};

/// The findings of a trial that has been judged.
std::vector<Finding> findingsOf(const Trial &Witness);

} // namespace smemlint

#endif
