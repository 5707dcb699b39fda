// Decides where exploration starts, and spreads the work over threads.

#include "checks/analysis/Analysis.h"
#include "checks/analysis/LaunchAnalysis.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/thread.h"
#include <atomic>

namespace smemlint {

/// The interpreters recurse as deeply as the code that they run nests.
constexpr unsigned WorkerStackBytes = 256 << 20;
/// For a template that nothing launches.
constexpr unsigned MaxUnlaunchedInstantiations = 8;

namespace {

using FunctionList = std::vector<const LinkedFunction *>;

class Driver {
public:
  Driver(const Program &Linked, const AnalysisOptions &Options)
      : Linked(Linked), Options(Options) {}

  Results run() {
    auto Any = [](const LinkedFunction &) { return true; };
    FunctionList Entries = exploreAll(outermostCallers(), true, Any);
    while (!Entries.empty())
      Entries = exploreAll(std::move(Entries), false, Any);

    // A launch that the outermost callers never reach still says how its
    // kernel is meant to be launched.
    llvm::DenseSet<const LinkedFunction *> Missed;
    for (const LinkedFunction *Kernel : kernelsNotRun()) {
      Missed.insert(Kernel);
      for (const LinkedFunction *Caller : Kernel->Callers)
        if (Caller->ReachesLaunch)
          Entries.push_back(Caller);
    }
    exploreAll(std::move(Entries), false, [&](const LinkedFunction &K) {
      return Missed.contains(K.Original);
    });

    FunctionList Kernels = unlaunchedKernels();
    inParallel(Kernels.size(), [&](size_t I, Results &Out) {
      LaunchAnalysis(Linked, Options, Out).analyzeUnlaunched(*Kernels[I]);
    });
    return std::move(All);
  }

private:
  /// An inline function has a copy in each unit, and is outermost only if no
  /// copy is called.
  FunctionList outermostCallers() const {
    std::map<std::pair<llvm::StringRef, SourceSpan>, const LinkedFunction *>
        Copies;
    for (const LinkedFunction &Fn : Linked.functions()) {
      if (!Fn.ReachesLaunch || Fn.IR->IsKernel || Fn.IR->InLibrary)
        continue;
      auto It =
          Copies.try_emplace({Fn.text(Fn.IR->Symbol), Fn.place().span()}, &Fn)
              .first;
      if (llvm::any_of(Fn.Callers, [&](const LinkedFunction *Caller) {
            return Caller != &Fn;
          }))
        It->second = nullptr;
    }
    FunctionList Entries;
    for (const LinkedFunction *Fn : llvm::make_second_range(Copies))
      if (Fn)
        Entries.push_back(Fn);
    llvm::sort(Entries, [](const LinkedFunction *A, const LinkedFunction *B) {
      return A->Object < B->Object;
    });
    return Entries;
  }

  /// Next to a main, a function with no caller in sight is reached in some way
  /// that was not followed, past guards that are not known.
  bool hasHiddenCallers(const LinkedFunction &Entry) const {
    auto Folder = [](const LinkedUnit &Unit) {
      return llvm::sys::path::parent_path(Unit.IR->Path);
    };
    return !Entry.IR->IsMain &&
           llvm::any_of(Linked.units(), [&](const LinkedUnit &Unit) {
             return Unit.HasMain && Folder(Unit) == Folder(*Entry.Unit) &&
                    llvm::any_of(Unit.Functions, [&](const LinkedFunction *Fn) {
                      return Fn->Unit == Entry.Unit;
                    });
           });
  }

  FunctionList kernelsNotRun() const {
    FunctionList Kernels;
    for (const LinkedFunction &Fn : Linked.functions())
      if (Fn.IR->IsKernel && Fn.IR->HasBody && !Fn.IR->InLibrary &&
          Fn.Original == &Fn && isWorthRunning(Fn) && !All.wasRun(Fn))
        Kernels.push_back(&Fn);
    return Kernels;
  }

  /// Guessing a block is the last resort, for definitions with no launch at
  /// all.
  FunctionList unlaunchedKernels() const {
    std::map<SourceSpan, unsigned> Instantiations;
    for (const auto &[Kernel, Outcome] : All.Kernels)
      if (Outcome.WasRun)
        Instantiations[Kernel->place().span()] = MaxUnlaunchedInstantiations;
    FunctionList Kernels = kernelsNotRun();
    llvm::erase_if(Kernels, [&](const LinkedFunction *Kernel) {
      return Kernel->name().contains('<') &&
             Instantiations[Kernel->place().span()]++ >=
                 MaxUnlaunchedInstantiations;
    });
    return Kernels;
  }

  /// Returns the functions that were deferred.
  FunctionList
  exploreAll(FunctionList Entries, bool AreOutermost,
             llvm::function_ref<bool(const LinkedFunction &)> IsWanted) {
    llvm::erase_if(Entries, [&](const LinkedFunction *Fn) {
      return !Explored.insert(Fn).second;
    });
    std::vector<FunctionList> Deferred(Entries.size());
    inParallel(Entries.size(), [&](size_t I, Results &Out) {
      LaunchAnalysis Launches(Linked, Options, Out);
      std::vector<uint32_t> Archs = Entries[I]->Unit->IR->TargetArchs;
      if (Archs.empty())
        Archs.push_back(0);
      for (unsigned Arch : Archs) {
        Exploration Host = explore(
            Linked, *Entries[I], AreOutermost && !hasHiddenCallers(*Entries[I]),
            Arch, Options.Assumptions);
        Launches.analyzeLaunches(Host, IsWanted);
        llvm::append_range(Deferred[I], Host.Deferred);
        if (!Host.DependsOnArch &&
            llvm::all_of(Host.Launches, [&](const HostLaunch &Launch) {
              return Host.Terms.valueOf(Launch.Bytes).value_or(INT64_MAX) <=
                     int64_t(DefaultSharedBytes);
            }))
          break;
      }
    });
    FunctionList Next;
    for (const FunctionList &Some : Deferred)
      llvm::append_range(Next, Some);
    return Next;
  }

  /// Results are appended in the order of the tasks, whichever ends first.
  void inParallel(size_t Tasks,
                  llvm::function_ref<void(size_t, Results &)> Task) {
    std::vector<Results> Parts(Tasks);
    std::atomic<size_t> Next = 0;
    std::mutex ProgressMutex;
    Total += Tasks;
    auto Work = [&] {
      for (size_t I = Next++; I < Tasks; I = Next++) {
        Task(I, Parts[I]);
        std::scoped_lock Lock(ProgressMutex);
        if (Options.Progress)
          Options.Progress(++Done, Total);
      }
    };
    std::vector<llvm::thread> Workers;
    while (Workers.size() < std::min<size_t>(std::max(Options.Jobs, 1U), Tasks))
      Workers.emplace_back(std::optional(WorkerStackBytes), Work);
    for (llvm::thread &Worker : Workers)
      Worker.join();
    for (Results &Part : Parts)
      All.append(std::move(Part));
  }

  const Program &Linked;
  const AnalysisOptions &Options;
  Results All;
  llvm::DenseSet<const LinkedFunction *> Explored;
  size_t Done = 0, Total = 0;
};

} // namespace

AnalysisResult analyze(llvm::ArrayRef<const ir::Unit *> Units,
                       const AnalysisOptions &Options) {
  Program Linked(Units);
  return Driver(Linked, Options).run().finish(Linked);
}

} // namespace smemlint
