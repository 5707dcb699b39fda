#include "tool/base/InterruptGuard.h"

namespace smemlint {

constexpr int Interrupts[] = {SIGINT, SIGTERM, SIGHUP};

InterruptGuard::InterruptGuard() {
  sigemptyset(&Held);
  for (int Signal : Interrupts) {
    // Blocking would make a signal pending that nohup means to be ignored.
    struct sigaction Action = {};
    sigaction(Signal, nullptr, &Action);
    if (Action.sa_handler != SIG_IGN)
      sigaddset(&Held, Signal);
  }
  pthread_sigmask(SIG_BLOCK, &Held, &Before);
}

InterruptGuard::~InterruptGuard() {
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
}

bool InterruptGuard::isInterrupted() const {
  sigset_t Pending;
  sigpending(&Pending);
  for (int Signal : Interrupts)
    if (sigismember(&Held, Signal) && sigismember(&Pending, Signal))
      return true;
  return false;
}

} // namespace smemlint
