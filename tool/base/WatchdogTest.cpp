#include "tool/base/Watchdog.h"
#include "gtest/gtest.h"
#include <sys/socket.h>
#include <unistd.h>

namespace smemlint {
namespace {

void waitUnder(WorkerLimits Limits, int Peer) {
  Watchdog Guard(Limits, Peer);
  sleep(30);
}

TEST(Watchdog, EndsAProcessThatPassesALimit) {
  EXPECT_EXIT(waitUnder({.Seconds = 1}, -1), testing::ExitedWithCode(1), "");
  EXPECT_EXIT(waitUnder({.MemoryMiB = 1}, -1), testing::ExitedWithCode(1), "");
}

TEST(Watchdog, EndsAProcessWhosePeerHangsUp) {
  int Ends[2];
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, Ends), 0);
  close(Ends[1]);
  EXPECT_EXIT(waitUnder({}, Ends[0]), testing::ExitedWithCode(1), "");
  close(Ends[0]);
}

} // namespace
} // namespace smemlint
