#include "tool/lsp/BackgroundJob.h"
#include "tool/base/Failure.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace smemlint::lsp {

BackgroundJob::~BackgroundJob() {
  cancel();
  for (pid_t Each : Cancelled)
    sys::RetryAfterSignal(-1, waitpid, Each, nullptr, 0);
}

Error BackgroundJob::start(function_ref<void(Channel &)> Work) {
  cancel();
  erase_if(Cancelled,
           [](pid_t Each) { return waitpid(Each, nullptr, WNOHANG) != 0; });
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return failure("cannot start the analysis: " + sys::StrError());
  Results.emplace(Ends[0], -1);
  Channel Sender(-1, Ends[1]);
  Process = fork();
  if (Process < 0) {
    Error Failed = failure("cannot start the analysis: " + sys::StrError());
    Results.reset();
    return Failed;
  }
  // A group of its own lets one signal reach its workers too. Both sides make
  // it, since either may run first.
  setpgid(Process, 0);
  if (Process > 0)
    return Error::success();

  std::signal(SIGTERM, SIG_DFL);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  Results.reset();
  // Standard output belongs to the protocol.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  Work(Sender);
  Sender.flush();
  _exit(0);
}

Error BackgroundJob::finish() {
  Results.reset();
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Process, &Status, 0);
  if (WIFSIGNALED(Status))
    return failure(Twine("the analysis crashed (") +
                   strsignal(WTERMSIG(Status)) + ")");
  if (WEXITSTATUS(Status) != 0)
    return failure("the analysis ended with status " +
                   Twine(WEXITSTATUS(Status)));
  return Error::success();
}

void BackgroundJob::cancel() {
  if (!Results)
    return;
  kill(-Process, SIGTERM);
  Cancelled.push_back(Process);
  Results.reset();
}

} // namespace smemlint::lsp
