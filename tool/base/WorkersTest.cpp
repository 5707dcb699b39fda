#include "tool/base/Workers.h"
#include "tool/base/Failure.h"
#include "gmock/gmock.h"
#include <csignal>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;
using namespace testing;

namespace smemlint {
namespace {

using Work = std::function<Expected<std::string>()>;

std::vector<std::string> outcomes(ArrayRef<Work> Works,
                                  WorkerLimits Limits = {}) {
  std::vector<std::string> Outcomes(Works.size());
  std::vector<WorkerTask> Tasks;
  Tasks.reserve(Works.size());
  for (size_t I = 0; I < Works.size(); ++I)
    Tasks.push_back({Works[I],
                     [&, I](Expected<std::string> Result) {
                       Outcomes[I] =
                           Result ? *Result
                                  : "error: " + toString(Result.takeError());
                     },
                     Limits});
  EXPECT_EQ(toString(runInWorkers(Tasks, 2)), "");
  return Outcomes;
}

Expected<std::string> succeed() { return "fine"; }

Expected<std::string> hang() {
  std::signal(SIGTERM, SIG_IGN);
  while (true)
    pause();
}

TEST(Workers, ReturnResultsOfAnySizeAndErrors) {
  std::string Large(3 << 20, 'x');
  EXPECT_TRUE(outcomes({[&] { return Large; }})[0] == Large);
  EXPECT_THAT(outcomes({[] { return ""; }, [] { return failure("no"); }}),
              ElementsAre("", "error: no"));
}

TEST(Workers, ACrashCostsOneTask) {
  auto Crash = []() -> std::string {
    rlimit NoCore = {};
    setrlimit(RLIMIT_CORE, &NoCore);
    std::abort();
  };
  EXPECT_THAT(outcomes({succeed, Crash, succeed}),
              ElementsAre("fine", HasSubstr("crashed (Aborted)"), "fine"));
}

TEST(Workers, AnEarlyExitIsNoResult) {
  EXPECT_THAT(outcomes({[]() -> std::string { _exit(0); }}),
              ElementsAre(HasSubstr("no result")));
}

TEST(Workers, AHangCostsOneTask) {
  EXPECT_THAT(outcomes({hang, succeed}, {.Seconds = 2}),
              ElementsAre(HasSubstr("more than 2 s"), "fine"));
}

TEST(Workers, AMemoryBlowUpCostsOneTask) {
  auto Grow = [] {
    std::string Hog(400 << 20, 'x');
    return Hog + cantFail(hang());
  };
  EXPECT_THAT(outcomes({Grow, succeed}, {.Seconds = 60, .MemoryMiB = 300}),
              ElementsAre(HasSubstr("more than 300 MiB"), "fine"));
}

TEST(WorkersDeathTest, AnInterruptEndsWorkersAndThenTheProgram) {
  auto Interrupt = [] {
    kill(getppid(), SIGTERM);
    return hang();
  };
  EXPECT_EXIT(outcomes({Interrupt, hang, hang}), KilledBySignal(SIGTERM), "");
}

} // namespace
} // namespace smemlint
