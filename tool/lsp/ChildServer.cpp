#include "tool/lsp/ChildServer.h"
#include "tool/base/Failure.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>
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
  auto Process = ChildProcess::fork(
      {.PipeToChild = true, .PipeFromChild = true, .OrphanSignal = SIGTERM});
  if (!Process)
    return failureAt("cannot start '" + Command.front() + "'",
                     Process.takeError());
  if (Process->isChild()) {
    dup2(Process->input(), STDIN_FILENO);
    dup2(Process->output(), STDOUT_FILENO);
    std::string Problem = toString(replaceProcess(Command));
    errs() << "smemlint: error: " << Problem << '\n';
    _exit(CannotRun);
  }
  return std::make_unique<ChildServer>(*Process);
}

int ChildServer::finish() {
  Clock::time_point Deadline = Clock::now() + Grace;
  flush(Deadline);
  closeOutput();
  while (!Process.hasEnded()) {
    if (Clock::now() > Deadline)
      Process.signal(SIGKILL);
    transfer(this, Clock::now() + Tick);
  }
  ExitStatus Status = Process.wait();
  return Status.Signal ? SignalBase + Status.Signal : Status.Code;
}

} // namespace smemlint::lsp
