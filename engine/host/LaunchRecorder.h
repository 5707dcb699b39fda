// Records each launch that the host reaches, with its guards and arguments.

#ifndef SMEMLINT_ENGINE_HOST_LAUNCHRECORDER_H
#define SMEMLINT_ENGINE_HOST_LAUNCHRECORDER_H

#include "engine/host/Heap.h"
#include "engine/host/OptIns.h"

namespace smemlint {

class LaunchRecorder : HostPart {
public:
  /// How much of the program the exploration saw.
  struct Explored {
    const LinkedFunction &Entry;
    /// Nothing in the program calls Entry.
    bool IsOutermost;
    /// It started at main, and no budget cut it short.
    bool IsWholeProgram;
    llvm::function_ref<bool(const LinkedFunction &)> WasEntered;
  };

  LaunchRecorder(HostMachine &Host, Heap &Store, Escapes &Unseen,
                 OptIns &Limits, Exploration &Result)
      : HostPart(Host), Store(Store), Unseen(Unseen), Limits(Limits),
        Result(Result) {}

  Term launch(const ir::Node &N);
  /// A call that was not followed gave \p Answer for \p Argument.
  void noteLostAnswer(Term Argument, Term Answer);
  /// Adds to the launches what is known only at the end.
  void finish(const Explored &Seen);

private:
  HostArgument readArgument(const ir::Param &Param, Term Passed,
                            bool IsAddress);
  void readArguments(HostLaunch &Launch, llvm::ArrayRef<Term> Passed,
                     bool AreInArray);
  void dropLastNodeOf(const LinkedFunction &Kernel);
  bool isFilteredUnseen(const HostLaunch &Launch) const;
  bool isWorthRecording(const HostLaunch &Launch, const ir::Node &N);
  void record(HostLaunch Launch, const ir::Node &N);
  void havocDeviceWrites(const HostLaunch &Launch);
  const LinkedFunction *unseenOptIn(const LinkedFunction &Kernel,
                                    const Explored &Seen) const;

  Heap &Store;
  Escapes &Unseen;
  OptIns &Limits;
  Exploration &Result;
  /// The lost results of calls, by the integers that they were about.
  std::multimap<int64_t, Term> LostAnswers;
  /// How often each launch was recorded: by site and kernel, then by shape.
  std::map<std::vector<uint64_t>, unsigned> TimesRecorded;
  /// By kernel: the sites that had more shapes than are kept.
  llvm::DenseMap<const LinkedFunction *, Assumptions> Dropped;
};

} // namespace smemlint

#endif
