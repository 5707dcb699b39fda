#include "tool/base/Watchdog.h"
#include <condition_variable>
#include <poll.h>
#include <unistd.h>

namespace smemlint {

static bool hasHungUp(int Peer) {
  pollfd Wanted = {Peer, 0, 0};
  return poll(&Wanted, 1, 0) > 0;
}

Watchdog::Watchdog(WorkerLimits Limits, int Peer)
    : Thread([Limits, Peer](const std::stop_token &Stop) {
        auto Start = std::chrono::steady_clock::now();
        std::mutex Unshared;
        std::unique_lock Lock(Unshared);
        while (!std::condition_variable_any().wait_for(
            Lock, Stop, LimitCheckPeriod,
            [&] { return Stop.stop_requested(); }))
          if (hasHungUp(Peer) || Limits.breachBy(getpid(), Start))
            _exit(1);
      }) {}

} // namespace smemlint
