#include "tool/gate/Filter.h"
#include "checks/Checks.h"
#include "engine/finding/Occurrences.h"
#include "tool/gate/NoLint.h"

using namespace llvm;

namespace smemlint {
namespace {

enum class Fate : uint8_t { Shown, NotAskedFor, Excluded, Disabled, NoLint };

class Filter {
public:
  Filter(Report &Whole, Configuration &Config,
         const std::set<std::string> &ContextFiles, SourceFiles &Sources)
      : Whole(Whole), Config(Config), ContextFiles(ContextFiles),
        Comments(Sources) {}

  void run() {
    for (Finding &Found : std::exchange(Whole.Findings, {}))
      filter(std::move(Found));
    Whole.Hidden.Possible = Whole.HeldBack.size();
    erase_if(Whole.Kernels, [&](const KernelCoverage &Kernel) {
      return isUnwanted(Kernel.Where);
    });
    erase_if(Whole.Launches, [&](const LaunchSummary &Summary) {
      return isUnwanted(Summary.Launch.KernelDefinition) &&
             isUnwanted(Summary.Launch.Launch);
    });
    erase_if(Whole.Barriers, [&](const BarrierUse &Barrier) {
      return isUnwanted(Barrier.KernelDefinition);
    });
    append_range(Whole.Warnings, Comments.unmatched());
  }

private:
  bool isUnwanted(const SourceSpan &Where) {
    return ContextFiles.contains(Where.File) || Config.isExcluded(Where.File);
  }

  bool isHeldBack(const Finding &Found) {
    return Found.IsPossible &&
           !Config.settingsFor(Found.Where.File).Possible.value_or(false);
  }

  Fate fateOf(const Finding &Found) {
    if (ContextFiles.contains(Found.Where.File) &&
        all_of(Found.Notes, [&](const Note &Each) {
          return Each.Where.File.empty() || isUnwanted(Each.Where);
        }))
      return Fate::NotAskedFor;
    if (!Config.settingsFor(Found.Where.File)
             .isEnabled(findCheck(Found.CheckName)))
      return Found.Kind == FaultKind::Advice ? Fate::NotAskedFor
                                             : Fate::Disabled;
    if (Config.isExcluded(Found.Where.File))
      return Fate::Excluded;
    return Comments.suppress(Found) ? Fate::NoLint : Fate::Shown;
  }

  /// A comment at the finding's own place is about the faulty code. One at a
  /// launch or a call excuses only that kernel or launch.
  std::vector<Fate> fatesOf(ArrayRef<Finding> Occurrences) {
    const Finding &First = Occurrences.front();
    bool IsExcused = Comments.covers(First.Where, First.CheckName);
    std::vector<Fate> Fates;
    for (const Finding &One : Occurrences) {
      const Finding *Same = find_if(Occurrences, [&](const Finding &Other) {
        return isSameUse(Other, One);
      });
      Fate Own = Same == &One ? fateOf(One) : Fates[Same - Occurrences.begin()];
      if (Own == Fate::Shown && Same != &One &&
          (Config.isExcluded(One.Where.File) ||
           !Config.settingsFor(One.Where.File)
                .isEnabled(findCheck(One.CheckName))))
        Own = Fate::NotAskedFor;
      Fates.push_back(Own == Fate::Shown && IsExcused ? Fate::NoLint : Own);
    }
    return Fates;
  }

  void filter(Finding Found) {
    bool IsHeldBack = isHeldBack(Found);
    std::vector<Finding> All = splitOccurrences(std::move(Found)), Shown;
    std::vector<Fate> Fates = fatesOf(All);
    for (auto [One, Own] : zip(All, Fates)) {
      if (Own != Fate::Shown)
        continue;
      const auto &Levels = Config.settingsFor(One.Where.File).Severities;
      auto Level = Levels.find(findCheck(One.CheckName));
      if (Level != Levels.end() && !One.IsPossible)
        One.Level = Level->second;
      Shown.push_back(std::move(One));
    }
    if (!Shown.empty()) {
      (IsHeldBack ? Whole.HeldBack : Whole.Findings)
          .push_back(joinOccurrences(std::move(Shown)));
    } else if (!IsHeldBack) {
      Fate Why = *max_element(Fates);
      Whole.Hidden.Excluded += Why == Fate::Excluded;
      Whole.Hidden.Disabled += Why == Fate::Disabled;
      Whole.Hidden.NoLint += Why == Fate::NoLint;
    }
  }

  Report &Whole;
  Configuration &Config;
  const std::set<std::string> &ContextFiles;
  NoLintComments Comments;
};

} // namespace

void filterReport(Report &Whole, Configuration &Config,
                  const std::set<std::string> &ContextFiles,
                  SourceFiles &Sources) {
  Filter(Whole, Config, ContextFiles, Sources).run();
}

} // namespace smemlint
