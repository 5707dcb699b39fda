// The host's calls: which are followed within the budget, and what the others
// may do.

#ifndef SMEMLINT_ENGINE_HOST_HOSTCALLS_H
#define SMEMLINT_ENGINE_HOST_HOSTCALLS_H

#include "engine/host/LaunchRecorder.h"

namespace smemlint {

class HostCalls : HostPart {
public:
  HostCalls(HostMachine &Host, Heap &Store, Escapes &Unseen,
            LaunchRecorder &Launches)
      : HostPart(Host), Store(Store), Unseen(Unseen), Launches(Launches) {}

  void runEntry(const LinkedFunction &Entry, llvm::ArrayRef<Term> Arguments);
  Term call(const ir::Node &N);

  /// If so, the paths being run must be abandoned.
  bool isOverBudget() const { return Steps.count() > Deadline; }
  /// Whether \p Fn was run as an entry, or as a function that launches.
  bool wasEntered(const LinkedFunction &Fn) const {
    return StepsSpentIn.contains(&Fn);
  }
  /// The functions that launch and were passed over.
  llvm::ArrayRef<const LinkedFunction *> deferred() const {
    return Deferred.getArrayRef();
  }

private:
  static constexpr uint64_t MaxEntrySteps = 5'000'000;

  Term callKnown(const LinkedFunction &Callee, llvm::ArrayRef<Term> Arguments,
                 const ir::Node &N);
  Term callUnknown(const LinkedFunction *Callee, llvm::ArrayRef<Term> Arguments,
                   const ir::Node &N);
  bool comesFromOutside(Term Argument);
  HostInput describeResult(const LinkedFunction *Callee,
                           llvm::ArrayRef<Term> Arguments);
  void havocThroughArguments(const LinkedFunction *Callee,
                             llvm::ArrayRef<Term> Arguments,
                             HostInput Description);
  std::vector<uint64_t> pureKey(const LinkedFunction &Callee,
                                llvm::ArrayRef<Term> Arguments);

  Heap &Store;
  Escapes &Unseen;
  LaunchRecorder &Launches;
  uint64_t Deadline = MaxEntrySteps;
  /// A function that launches nothing is running, on a budget of its own.
  bool InHelper = false;
  llvm::DenseMap<const LinkedFunction *, uint64_t> StepsSpentIn;
  llvm::DenseSet<const LinkedFunction *> TooCostly;
  llvm::SetVector<const LinkedFunction *> Deferred;
};

} // namespace smemlint

#endif
