// Holds a process to a worker's limits when no other process watches it.

#ifndef SMEMLINT_TOOL_BASE_WATCHDOG_H
#define SMEMLINT_TOOL_BASE_WATCHDOG_H

#include "tool/base/Workers.h"
#include <thread>

namespace smemlint {

/// While it lives, the process exits once it passes a limit, or once the other
/// end of the socket \p Peer closes. It is a thread, so end it before a fork.
class Watchdog {
public:
  Watchdog(WorkerLimits Limits, int Peer);

private:
  std::jthread Thread;
};

} // namespace smemlint

#endif
