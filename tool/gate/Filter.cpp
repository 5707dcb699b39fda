#include "tool/gate/Filter.h"
#include "checks/Checks.h"
#include "tool/gate/NoLint.h"

using namespace llvm;

namespace smemlint {

void filterReport(Report &Whole, Configuration &Config,
                  const std::set<std::string> &ContextFiles,
                  SourceFiles &Sources) {
  auto IsUnwanted = [&](const SourceSpan &Where) {
    return ContextFiles.count(Where.File) || Config.isExcluded(Where.File);
  };
  NoLintComments Comments(Sources);
  auto IsShown = [&](const Finding &Found, const Settings &Values) {
    bool IsOnlyContext =
        ContextFiles.count(Found.Where.File) &&
        all_of(Found.Notes, [&](const Note &Each) {
          return Each.Where.File.empty() || IsUnwanted(Each.Where);
        });
    if (IsOnlyContext || Config.isExcluded(Found.Where.File) ||
        !Values.isEnabled(findCheck(Found.CheckName)))
      return false;
    bool IsHeldBack = Found.IsPossible && !Values.Possible.value_or(false);
    if (Comments.suppress(Found)) {
      Whole.Hidden.NoLint += !IsHeldBack;
      return false;
    }
    Whole.Hidden.Possible += IsHeldBack;
    return !IsHeldBack;
  };

  for (Finding &Found : std::exchange(Whole.Findings, {})) {
    const Settings &Values = Config.settingsFor(Found.Where.File);
    if (!IsShown(Found, Values))
      continue;
    auto Level = Values.Severities.find(findCheck(Found.CheckName));
    if (Level != Values.Severities.end() && !Found.IsPossible)
      Found.Level = Level->second;
    Whole.Findings.push_back(std::move(Found));
  }
  erase_if(Whole.Kernels, [&](const KernelCoverage &Kernel) {
    return IsUnwanted(Kernel.Where);
  });
  erase_if(Whole.Launches, [&](const LaunchSummary &Summary) {
    return IsUnwanted(Summary.Launch.KernelDefinition) &&
           IsUnwanted(Summary.Launch.Launch);
  });
  append_range(Whole.Warnings, Comments.unmatched());
}

} // namespace smemlint
