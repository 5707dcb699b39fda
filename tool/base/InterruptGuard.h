// Holds back Ctrl-C until temporary files and workers are gone.

#ifndef SMEMLINT_TOOL_BASE_INTERRUPTGUARD_H
#define SMEMLINT_TOOL_BASE_INTERRUPTGUARD_H

#include <csignal>

namespace smemlint {

/// Blocks SIGINT, SIGTERM and SIGHUP for its lifetime. One that arrived takes
/// effect when the outermost guard ends, so long work must ask isInterrupted.
class InterruptGuard {
public:
  InterruptGuard();
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard &) = delete;
  InterruptGuard &operator=(const InterruptGuard &) = delete;

  bool isInterrupted() const;

private:
  sigset_t Held, Before;
};

} // namespace smemlint

#endif
