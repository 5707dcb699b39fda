// Picks the scenarios and blocks of a launch, runs them and applies the checks.

#ifndef SMEMLINT_CHECKS_ANALYSIS_LAUNCHANALYSIS_H
#define SMEMLINT_CHECKS_ANALYSIS_LAUNCHANALYSIS_H

#include "checks/advice/Advisor.h"
#include "checks/analysis/Results.h"
#include "checks/analysis/Verdicts.h"
#include "checks/scenario/ScenarioMaker.h"

namespace smemlint {

struct FoundLaunch {
  const Exploration *Host;
  const HostLaunch *Launch;
};

/// Serves one kernel definition, whose instantiations share a budget.
class LaunchAnalysis {
public:
  LaunchAnalysis(const Program &Linked, const AnalysisOptions &Options)
      : Linked(Linked), Options(Options), Advice(Linked) {}

  /// Unless \p IsLastChance, an instantiation for which no input is found will
  /// be sought again from its direct callers.
  void analyzeLaunches(std::vector<FoundLaunch> Launches, bool IsLastChance);
  void analyzeUnlaunched(const LinkedFunction &Kernel);
  /// What was found since the last call.
  Results take();

private:
  /// One variant of one launch, and the trials of it so far.
  struct Subject {
    const Exploration &Host;
    const HostLaunch &Launch;
    ScenarioMaker &Maker;
    const Variant &Way;
    std::vector<Trial> &Trials;
  };

  /// Returns whether any input was found to reach it.
  bool analyzeLaunch(Exploration Host, bool IsLastChance);
  void tryLikelyInputs(const Subject &S, bool IsFirstVariant);
  void tryToClear(const Subject &S);
  void attempt(const Subject &S, const std::optional<Scenario> &Given);
  std::vector<const BlockRun *> runBlocks(const KernelCall &Call);
  const BlockRun &runBlock(const KernelCall &Call, Dim3 Index);
  void noteCoverage(const Subject &S, const Scenario &Given,
                    const BlockRun &Run);
  bool isThrifty() const;

  const Program &Linked;
  const AnalysisOptions &Options;
  Results Out;
  Advisor Advice;
  std::map<std::pair<KernelCall, Dim3>, BlockRun> Runs;
  std::set<const LinkedUnit *> Units;
  /// The work spent on the present launch, and on the definition.
  uint64_t LaunchWork = 0, DefinitionWork = 0;
  /// The present launch's search for inputs, whose work counts too.
  const InputSearch *Searching = nullptr;
};

} // namespace smemlint

#endif
