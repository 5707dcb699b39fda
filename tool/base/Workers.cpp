#include "tool/base/Workers.h"
#include "tool/base/Failure.h"
#include "tool/base/InterruptGuard.h"
#include "llvm/Support/raw_ostream.h"
#include <chrono>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <list>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace smemlint {
namespace {

using Clock = std::chrono::steady_clock;

/// How long a worker gets to remove its temporary files before it is killed.
constexpr std::chrono::milliseconds Grace(200);
/// Clang recurses once for each level of a nested expression.
constexpr rlim_t StackBytes = 64 << 20;
/// The last byte that a worker sends says what the rest is.
constexpr char ResultMark = 'R', ErrorMark = 'E';

uint64_t residentMiB(pid_t Process) {
  uint64_t MappedPages = 0, ResidentPages = 0;
  std::ifstream("/proc/" + std::to_string(Process) + "/statm") >> MappedPages >>
      ResidentPages;
  return ResidentPages * getpagesize() >> 20;
}

[[noreturn]] void becomeWorker(const WorkerTask &Task, pid_t Parent, int Pipe) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(1);
  sigset_t None;
  sigemptyset(&None);
  pthread_sigmask(SIG_SETMASK, &None, nullptr);
  // Standard output belongs to the report.
  dup2(STDERR_FILENO, STDOUT_FILENO);
  makeRoomOnStack();

  Expected<std::string> Result = Task.Work();
  raw_fd_ostream Out(Pipe, /*shouldClose=*/false);
  if (Result)
    Out << *Result << ResultMark;
  else
    Out << toString(Result.takeError()) << ErrorMark;
  Out.flush();
  _exit(Out.has_error());
}

class Worker {
public:
  Worker(const WorkerTask &Task, pid_t Process, int Pipe)
      : Task(Task), Process(Process), Pipe(Pipe) {}
  Worker(const Worker &) = delete;
  ~Worker() { close(Pipe); }

  int pipe() const { return Pipe; }

  /// Takes what has arrived. Returns false once the worker has ended.
  bool receive() {
    char Buffer[1 << 16];
    ssize_t Size = read(Pipe, Buffer, sizeof(Buffer));
    if (Size > 0)
      Received.append(Buffer, Size);
    return Size > 0 || (Size < 0 && errno == EINTR);
  }

  void enforceLimits() {
    if (auto Breach = Task.Limits.breachBy(Process, Start))
      stop(*Breach);
  }

  /// Asks the worker to end, and kills it if asked again after a while.
  void stop(const Twine &Why) {
    if (StopReason.empty()) {
      StopReason = Why.str();
      Stopped = Clock::now();
      kill(Process, SIGTERM);
    } else if (Clock::now() - Stopped > Grace) {
      kill(Process, SIGKILL);
    }
  }

  void finish() { Task.Done(outcome()); }

private:
  Expected<std::string> outcome() {
    int Status = 0;
    while (waitpid(Process, &Status, 0) < 0 && errno == EINTR)
      ;
    if (!StopReason.empty())
      return failure(StopReason);
    if (WIFSIGNALED(Status))
      return failure(Twine("the worker crashed (") +
                     strsignal(WTERMSIG(Status)) + ")");
    if (WEXITSTATUS(Status) != 0 || Received.empty())
      return failure("the worker ended with status " +
                     Twine(WEXITSTATUS(Status)) + " and no result");
    char Mark = Received.back();
    Received.pop_back();
    if (Mark != ResultMark)
      return failure(Received);
    return std::move(Received);
  }

  const WorkerTask &Task;
  pid_t Process;
  int Pipe;
  Clock::time_point Start = Clock::now(), Stopped;
  std::string Received, StopReason;
};

void start(const WorkerTask &Task, std::list<Worker> &Running) {
  auto Fail = [&] {
    Task.Done(failure(Twine("cannot start a worker: ") + std::strerror(errno)));
  };
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return Fail();
  pid_t Parent = getpid(), Child = fork();
  if (Child == 0)
    becomeWorker(Task, Parent, Ends[1]);
  if (Child < 0) {
    Fail();
    close(Ends[0]);
  } else {
    Running.emplace_back(Task, Child, Ends[0]);
  }
  close(Ends[1]);
}

/// Waits briefly for output, and retires the workers that have ended.
void collect(std::list<Worker> &Running) {
  std::vector<pollfd> Pipes;
  for (const Worker &Each : Running)
    Pipes.push_back({Each.pipe(), POLLIN, 0});
  if (Pipes.empty() ||
      poll(Pipes.data(), Pipes.size(), LimitCheckPeriod.count()) <= 0)
    return;
  auto Next = Running.begin();
  for (const pollfd &Pipe : Pipes) {
    auto Current = Next++;
    if (Pipe.revents && !Current->receive()) {
      Current->finish();
      Running.erase(Current);
    }
  }
}

} // namespace

std::optional<std::string>
WorkerLimits::breachBy(pid_t Process, Clock::time_point Start) const {
  if (Clock::now() - Start > std::chrono::seconds(Seconds))
    return ("it took more than " + Twine(Seconds) + " s (--timeout)").str();
  if (residentMiB(Process) > MemoryMiB)
    return ("it needed more than " + Twine(MemoryMiB) +
            " MiB of memory (--max-memory)")
        .str();
  return std::nullopt;
}

void makeRoomOnStack() {
  rlimit Stack = {};
  if (getrlimit(RLIMIT_STACK, &Stack) == 0 && Stack.rlim_cur < StackBytes) {
    Stack.rlim_cur = std::min(StackBytes, Stack.rlim_max);
    setrlimit(RLIMIT_STACK, &Stack);
  }
}

Error runInWorkers(ArrayRef<WorkerTask> Tasks, unsigned Jobs) {
  InterruptGuard Guard;
  std::list<Worker> Running;
  Clock::time_point LastLook = Clock::now();
  while (!Tasks.empty() || !Running.empty()) {
    if (Guard.isInterrupted()) {
      Tasks = {};
      for (Worker &Each : Running)
        Each.stop("interrupted");
    }
    while (!Tasks.empty() && Running.size() < std::max(Jobs, 1U))
      start(Tasks.consume_front(), Running);
    collect(Running);
    if (Clock::now() - LastLook >= LimitCheckPeriod) {
      LastLook = Clock::now();
      for (Worker &Each : Running)
        Each.enforceLimits();
    }
  }
  return Guard.isInterrupted() ? failure("interrupted") : Error::success();
}

} // namespace smemlint
