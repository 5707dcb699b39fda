// Picks the scenarios and blocks of a launch, runs them and applies the checks.

#ifndef SMEMLINT_CHECKS_ANALYSIS_LAUNCHANALYSIS_H
#define SMEMLINT_CHECKS_ANALYSIS_LAUNCHANALYSIS_H

#include "checks/analysis/Results.h"
#include "checks/analysis/Verdicts.h"
#include "checks/scenario/ScenarioMaker.h"

namespace smemlint {

/// Serves one thread. It remembers the blocks that it ran, and what it spent on
/// each kernel.
class LaunchAnalysis {
public:
  LaunchAnalysis(const Program &Linked, const AnalysisOptions &Options,
                 Results &Out)
      : Linked(Linked), Options(Options), Out(Out) {}

  void
  analyzeLaunches(Exploration &Host,
                  llvm::function_ref<bool(const LinkedFunction &)> IsWanted);
  void analyzeUnlaunched(const LinkedFunction &Kernel);

private:
  /// One variant of one launch, and the trials of it so far.
  struct Subject {
    const Exploration &Host;
    const HostLaunch &Launch;
    ScenarioMaker &Maker;
    const Variant &Way;
    std::vector<Trial> &Trials;
  };

  void analyzeLaunch(const Exploration &Host, const HostLaunch &Launch,
                     InputSearch &Search);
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
  Results &Out;
  std::map<std::pair<KernelCall, Dim3>, BlockRun> Runs;
  std::map<SourceSpan, uint64_t> WorkByDefinition;
  /// The work spent on the present launch, and on its kernel's definition.
  uint64_t LaunchWork = 0;
  uint64_t *DefinitionWork = nullptr;
};

} // namespace smemlint

#endif
