// A forked copy of this process: starting it, signalling it and waiting for it.

#ifndef SMEMLINT_TOOL_BASE_CHILDPROCESS_H
#define SMEMLINT_TOOL_BASE_CHILDPROCESS_H

#include "llvm/Support/Error.h"
#include <csignal>
#include <optional>
#include <sys/types.h>

namespace smemlint {

/// How a process ended.
struct ExitStatus {
  /// The code that it exited with, or else the signal that ended it.
  int Code = 0, Signal = 0;

  bool succeeded() const { return Code == 0 && Signal == 0; }
  /// "crashed (Aborted)", or "ended with status 3".
  std::string describe() const;
};

struct ChildOptions {
  bool PipeToChild = false, PipeFromChild = false;
  /// Makes signal() reach the child's own children too.
  bool LeadsGroup = false;
  /// What the child gets when its parent dies. SIGTERM lets it clean up.
  int OrphanSignal = SIGKILL;
};

class ChildProcess {
public:
  /// Returns in both processes, as fork(2) does; the child must end with _exit.
  /// It blocks no signal, and what it prints goes to standard error, because
  /// standard output belongs to the parent's report or protocol.
  static llvm::Expected<ChildProcess> fork(ChildOptions Options);

  bool isChild() const { return Id == 0; }
  /// The pipe ends that this side reads and writes, and has to close; -1 for a
  /// pipe that was not asked for.
  int input() const { return Input; }
  int output() const { return Output; }

  // The rest is for the parent.
  pid_t id() const { return Id; }
  /// Does nothing once the child has been waited for.
  void signal(int Signal) const;
  /// Does not block.
  bool hasEnded();
  ExitStatus wait();

private:
  ChildProcess(pid_t Id, int Input, int Output, bool LeadsGroup)
      : Id(Id), Input(Input), Output(Output), LeadsGroup(LeadsGroup) {}

  void reap(int WaitOptions);

  pid_t Id;
  int Input, Output;
  bool LeadsGroup;
  std::optional<ExitStatus> Status;
};

} // namespace smemlint

#endif
