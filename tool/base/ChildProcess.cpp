#include "tool/base/ChildProcess.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace smemlint {

std::string ExitStatus::describe() const {
  if (Signal)
    return (Twine("crashed (") + strsignal(Signal) + ")").str();
  return "ended with status " + std::to_string(Code);
}

static void prepareChild(pid_t Parent, int OrphanSignal) {
  std::signal(SIGTERM, SIG_DFL);
  sigset_t None;
  sigemptyset(&None);
  pthread_sigmask(SIG_SETMASK, &None, nullptr);
  prctl(PR_SET_PDEATHSIG, OrphanSignal);
  // No signal comes for a parent that died before the line above.
  if (getppid() != Parent)
    _exit(1);
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

Expected<ChildProcess> ChildProcess::fork(ChildOptions Options) {
  int ToChild[2] = {-1, -1}, FromChild[2] = {-1, -1};
  scope_exit CloseUnusedEnds([&] {
    for (int End : {ToChild[0], ToChild[1], FromChild[0], FromChild[1]})
      if (End >= 0)
        close(End);
  });
  if ((Options.PipeToChild && pipe2(ToChild, O_CLOEXEC) != 0) ||
      (Options.PipeFromChild && pipe2(FromChild, O_CLOEXEC) != 0))
    return errorCodeToError(errnoAsErrorCode());
  pid_t Parent = getpid(), Id = ::fork();
  if (Id < 0)
    return errorCodeToError(errnoAsErrorCode());
  // Both sides make the group, since either may run first.
  if (Options.LeadsGroup)
    setpgid(Id, 0);
  if (Id == 0)
    prepareChild(Parent, Options.OrphanSignal);
  int &Input = Id == 0 ? ToChild[0] : FromChild[0];
  int &Output = Id == 0 ? FromChild[1] : ToChild[1];
  return ChildProcess(Id, std::exchange(Input, -1), std::exchange(Output, -1),
                      Options.LeadsGroup);
}

void ChildProcess::signal(int Signal) const {
  if (!Status)
    kill(LeadsGroup ? -Id : Id, Signal);
}

void ChildProcess::reap(int WaitOptions) {
  int Raw = 0;
  if (Status || sys::RetryAfterSignal(-1, waitpid, Id, &Raw, WaitOptions) == 0)
    return;
  Status = WIFSIGNALED(Raw) ? ExitStatus{.Signal = WTERMSIG(Raw)}
                            : ExitStatus{.Code = WEXITSTATUS(Raw)};
}

bool ChildProcess::hasEnded() {
  reap(WNOHANG);
  return Status.has_value();
}

ExitStatus ChildProcess::wait() {
  reap(0);
  return *Status;
}

} // namespace smemlint
