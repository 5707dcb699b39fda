#include "tool/lsp/ChildServer.h"
#include "tool/base/Failure.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace smemlint::lsp {

/// How long a server may take to end once its input has.
constexpr std::chrono::seconds Grace(5);
constexpr std::chrono::milliseconds Tick(5);
/// As a shell reports them.
constexpr int CannotRun = 127, SignalBase = 128;

Error replaceProcess(ArrayRef<std::string> Command) {
  std::vector<std::string> Words = Command;
  std::vector<char *> Pointers;
  Pointers.reserve(Words.size() + 1);
  for (std::string &Word : Words)
    Pointers.push_back(Word.data());
  Pointers.push_back(nullptr);
  std::signal(SIGPIPE, SIG_DFL);
  execv(Pointers.front(), Pointers.data());
  return failure("cannot run '" + Command.front() + "': " + sys::StrError());
}

Expected<std::unique_ptr<ChildServer>>
ChildServer::start(ArrayRef<std::string> Command) {
  int Down[2] = {-1, -1}, Up[2] = {-1, -1};
  bool HasPipes = pipe2(Down, O_CLOEXEC) == 0 && pipe2(Up, O_CLOEXEC) == 0;
  pid_t Child = HasPipes ? fork() : -1;
  if (Child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    dup2(Down[0], STDIN_FILENO);
    dup2(Up[1], STDOUT_FILENO);
    std::string Problem = toString(replaceProcess(Command));
    errs() << "smemlint: error: " << Problem << '\n';
    _exit(CannotRun);
  }
  std::string Reason = sys::StrError();
  Channel ChildEnds(Down[0], Up[1]);
  if (Child > 0)
    return std::make_unique<ChildServer>(Child, Up[0], Down[1]);
  Channel OwnEnds(Up[0], Down[1]);
  return failure("cannot start '" + Command.front() + "': " + Reason);
}

int ChildServer::finish() {
  if (Code)
    return *Code;
  Clock::time_point Deadline = Clock::now() + Grace;
  flush(Deadline);
  closeOutput();
  int Status = 0;
  while (waitpid(Process, &Status, WNOHANG) == 0) {
    if (Clock::now() > Deadline)
      kill(Process, SIGKILL);
    transfer(this, Clock::now() + Tick);
  }
  Code =
      WIFEXITED(Status) ? WEXITSTATUS(Status) : SignalBase + WTERMSIG(Status);
  return *Code;
}

} // namespace smemlint::lsp
