#include "tool/base/Workers.h"
#include "tool/base/ChildProcess.h"
#include "tool/base/Failure.h"
#include "tool/base/InterruptGuard.h"
#include "llvm/Support/raw_ostream.h"
#include <chrono>
#include <fstream>
#include <list>
#include <poll.h>
#include <sys/resource.h>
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

[[noreturn]] void becomeWorker(const WorkerTask &Task, int Pipe) {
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
  Worker(const WorkerTask &Task, ChildProcess Process)
      : Task(Task), Process(Process) {}
  Worker(const Worker &) = delete;
  ~Worker() { close(pipe()); }

  int pipe() const { return Process.input(); }

  /// Takes what has arrived. Returns false once the worker has ended.
  bool receive() {
    char Buffer[1 << 16];
    ssize_t Size = read(pipe(), Buffer, sizeof(Buffer));
    if (Size > 0)
      Received.append(Buffer, Size);
    return Size > 0 || (Size < 0 && errno == EINTR);
  }

  void enforceLimits() {
    if (auto Breach = Task.Limits.breachBy(Process.id(), Start))
      stop(*Breach);
  }

  /// Asks the worker to end, and kills it if asked again after a while.
  void stop(const Twine &Why) {
    if (StopReason.empty()) {
      StopReason = Why.str();
      Stopped = Clock::now();
      Process.signal(SIGTERM);
    } else if (Clock::now() - Stopped > Grace) {
      Process.signal(SIGKILL);
    }
  }

  void finish() { Task.Done(result()); }

private:
  Expected<std::string> result() {
    ExitStatus Status = Process.wait();
    if (!StopReason.empty())
      return failure(StopReason);
    if (!Status.succeeded() || Received.empty())
      return failure("the worker " + Status.describe() + " and gave no result");
    char Mark = Received.back();
    Received.pop_back();
    if (Mark != ResultMark)
      return failure(Received);
    return std::move(Received);
  }

  const WorkerTask &Task;
  ChildProcess Process;
  Clock::time_point Start = Clock::now(), Stopped;
  std::string Received, StopReason;
};

void start(const WorkerTask &Task, std::list<Worker> &Running) {
  auto Process = ChildProcess::fork({.PipeFromChild = true});
  if (!Process)
    return Task.Done(failureAt("cannot start a worker", Process.takeError()));
  if (Process->isChild())
    becomeWorker(Task, Process->output());
  Running.emplace_back(Task, *Process);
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
