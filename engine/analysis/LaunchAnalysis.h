// Picks the scenarios and blocks of a launch, runs them and applies the checks.

#ifndef SMEMLINT_ENGINE_ANALYSIS_LAUNCHANALYSIS_H
#define SMEMLINT_ENGINE_ANALYSIS_LAUNCHANALYSIS_H

#include "engine/analysis/AnalysisInputs.h"
#include "engine/analysis/Results.h"
#include "engine/profile/Advisor.h"
#include "engine/search/ScenarioMaker.h"
#include "engine/verdict/Vote.h"

namespace smemlint {

/// Past this much work on a definition, each launch of it gets less.
constexpr uint64_t CostlyDefinitionWork = 300'000'000;

struct Spending {
  uint64_t Work = 0, AdviceWork = 0;
  size_t Blocks = 0;
};

/// Serves one instantiation of a kernel, one launch at a time.
class LaunchAnalysis {
public:
  explicit LaunchAnalysis(const AnalysisInputs &In)
      : Linked(In.Linked), Checks(In.Checks), Options(In.Options),
        Advice(Linked, Checks) {}

  /// Comes before each launch, with what the definition has cost so far.
  void begin(Spending ByDefinition) {
    Before = ByDefinition;
    Own = {};
  }
  /// \p Host has one launch. Returns whether any input was found to reach it.
  bool analyzeLaunch(Exploration Host, bool IsLastChance);
  void analyzeUnlaunched(const LinkedFunction &Kernel);

  /// Each tells of the latest launch.
  Spending spending() const { return Own; }
  Results take() { return std::exchange(Out, Results()); }

  /// Equal blocks are not run twice, until this frees their results.
  void forgetBlocks() { Runs.clear(); }

private:
  /// One variant of one launch, and the trials of it so far.
  struct VariantTrials {
    const Exploration &Host;
    const HostLaunch &Launch;
    ScenarioMaker &Maker;
    const Variant &Way;
    std::vector<Trial> &Trials;
  };

  void tryLikelyInputs(const VariantTrials &S, bool IsFirstVariant);
  void tryToClear(const VariantTrials &S);
  void attempt(const VariantTrials &S, const std::optional<Scenario> &Given);
  std::vector<const BlockRun *> runBlocks(const KernelCall &Call);
  const BlockRun &runBlock(const KernelCall &Call, Dim3 Index);
  void checkBlock(const Evidence &Seen, Trial &Made);
  void noteCoverage(const Evidence &Seen);
  void noteBlockSizes(const HostLaunch &Launch,
                      llvm::function_ref<bool()> MayHaveMore);
  bool isOverBudget() const;
  bool isDefinitionCostly() const;

  const Program &Linked;
  CheckList Checks;
  const AnalysisOptions &Options;
  Results Out;
  Advisor Advice;
  std::map<std::pair<KernelCall, Dim3>, BlockRun> Runs;
  bool WasRun = false;
  Spending Before, Own;
  /// Of the present launch's blocks.
  uint64_t LaunchWork = 0, MostThreads = 0;
  /// The present launch's search for inputs, whose work counts too.
  const InputSearch *Searching = nullptr;
};

} // namespace smemlint

#endif
