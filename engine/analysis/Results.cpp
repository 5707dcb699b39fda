#include "engine/analysis/Results.h"
#include "llvm/ADT/STLExtras.h"
#include <map>
#include <set>

namespace smemlint {

constexpr size_t MaxReasons = 4;

static void addReasons(std::vector<Note> &To, llvm::ArrayRef<Note> Reasons) {
  for (const Note &Reason : Reasons)
    if (To.size() < MaxReasons && llvm::none_of(To, [&](const Note &N) {
          return N.Message == Reason.Message;
        }))
      To.push_back(Reason);
}

static void merge(KernelOutcome &Into, const KernelOutcome &More) {
  Into.WasRun |= More.WasRun;
  Into.WasReached |= More.WasReached;
  addReasons(Into.Gaps, More.Gaps);
  addReasons(Into.Rejections, More.Rejections);
}

void Results::append(Results More) {
  llvm::move(More.Findings, std::back_inserter(Findings));
  llvm::move(More.Launches, std::back_inserter(Launches));
  for (const auto &[Kernel, Outcome] : More.Kernels)
    merge(Kernels[Kernel], Outcome);
}

bool Results::wasRun(const LinkedFunction &Kernel) const {
  auto It = Kernels.find(Kernel.Original);
  return It != Kernels.end() && It->second.WasRun;
}

static SourceSpan noteAt(const Finding &F, Role Why) {
  auto It = llvm::find_if(F.Notes, [&](const Note &N) { return N.Why == Why; });
  return It == F.Notes.end() ? SourceSpan() : It->Where;
}

/// Checks that name one fault differently in different scenarios.
static Check familyOf(Check Id) {
  if (Id == Check::ImplicitWarpSync)
    return Check::Race;
  return Id == Check::MissingOptIn ? Check::OverLimit : Id;
}

static std::vector<Finding> distinctFindings(std::vector<Finding> All) {
  auto Rank = [](const Finding &F) {
    return std::pair(
        F.IsPossible,
        F.Id == Check::ImplicitWarpSync || F.Id == Check::Uninitialized ||
            F.Id == (F.IsPossible ? Check::OverLimit : Check::MissingOptIn));
  };
  llvm::stable_sort(All, [&](const Finding &A, const Finding &B) {
    return Rank(A) < Rank(B);
  });
  std::set<std::tuple<Check, SourceSpan, SourceSpan>> Seen;
  std::vector<Finding> Kept;
  for (Finding &F : All) {
    Check Family = familyOf(F.Id);
    // A launch in a wrapper is at fault once for each kernel that it is given,
    // and a helper's accesses race once for each kernel that misuses them.
    bool IsPerKernel =
        F.Where == F.Evidence.Launch ||
        (Family == Check::Race && noteAt(F, Role::Call) != SourceSpan());
    // What lies past the end in one launch is unwritten in another.
    if (F.Id == Check::Uninitialized)
      Family = Check::OutOfBounds;
    SourceSpan Kernel =
        IsPerKernel ? F.Evidence.KernelDefinition : SourceSpan();
    if (!Seen.emplace(Family, F.Where, Kernel).second)
      continue;
    if (Family == Check::Race) {
      SourceSpan Other = noteAt(F, Role::OtherAccess);
      if (Other != F.Where &&
          !Seen.emplace(Check::ImplicitWarpSync, std::min(F.Where, Other),
                        std::max(F.Where, Other))
               .second &&
          !IsPerKernel)
        continue;
    }
    Kept.push_back(std::move(F));
  }
  llvm::stable_sort(Kept, [](const Finding &A, const Finding &B) {
    return std::tie(A.Where, A.Id) < std::tie(B.Where, B.Id);
  });
  return Kept;
}

static std::vector<LaunchSummary>
distinctLaunches(std::vector<LaunchSummary> All) {
  auto Key = [](const LaunchSummary &S) {
    const Witness &W = S.Launch;
    return std::tie(W.Launch, W.Kernel, W.Arch, W.Block, W.DynamicBytes);
  };
  llvm::stable_sort(All, [&](const LaunchSummary &A, const LaunchSummary &B) {
    return Key(A) < Key(B);
  });
  All.erase(llvm::unique(All,
                         [&](const LaunchSummary &A, const LaunchSummary &B) {
                           return Key(A) == Key(B);
                         }),
            All.end());
  return All;
}

static std::string withoutTemplateArguments(llvm::StringRef Name) {
  return Name.take_until([](char C) { return C == '<'; }).str();
}

AnalysisResult Results::finish(const Program &Linked) && {
  // A macro can define many kernels at one place, so the name counts too.
  std::map<std::pair<SourceSpan, std::string>, std::pair<bool, KernelOutcome>>
      Definitions;
  for (const LinkedFunction &Fn : Linked.functions()) {
    if (!Fn.IR->IsKernel || !Fn.IR->HasBody || Fn.IR->InLibrary ||
        Fn.Original != &Fn)
      continue;
    auto &[UsesShared, Outcome] =
        Definitions[{Fn.place().span(), withoutTemplateArguments(Fn.name())}];
    UsesShared |= Fn.ReachesShared;
    merge(Outcome, Kernels.lookup(&Fn));
    if (!isWorthRunning(Fn))
      merge(Outcome, {true, true});
  }
  for (const LinkedUnit &Unit : Linked.units()) {
    for (const ir::SkippedKernel &Skipped : Unit.IR->SkippedKernels) {
      SourceSpan Where = Place{Unit.IR, Skipped.Loc}.span();
      auto &[UsesShared, Outcome] = Definitions[{
          Where, withoutTemplateArguments(Unit.IR->Strings[Skipped.Name])}];
      UsesShared |= Skipped.MentionsShared;
      addReasons(Skipped.IsUninstantiated ? Outcome.Rejections : Outcome.Gaps,
                 {{Role::Detail, Where, Unit.IR->Strings[Skipped.Reason]}});
    }
  }

  AnalysisResult Result = {distinctFindings(std::move(Findings)),
                           {},
                           distinctLaunches(std::move(Launches))};
  for (auto &[Key, Entry] : Definitions) {
    auto &[UsesShared, Outcome] = Entry;
    if (!Outcome.WasRun)
      addReasons(Outcome.Gaps, Outcome.Rejections);
    if (Outcome.Gaps.empty() && !Outcome.WasReached)
      Outcome.Gaps.push_back(
          {Role::Detail, Key.first,
           "no input that was tried reaches its shared memory"});
    Coverage Extent = Outcome.Gaps.empty() ? Coverage::Full : Coverage::Partial;
    Result.Kernels.push_back({Key.second, Key.first, UsesShared,
                              Outcome.WasRun ? Extent : Coverage::None,
                              std::move(Outcome.Gaps)});
  }
  return Result;
}

} // namespace smemlint
