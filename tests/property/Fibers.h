// Threads of a block that take turns on one thread of the CPU.

#ifndef SMEMLINT_TESTS_PROPERTY_FIBERS_H
#define SMEMLINT_TESTS_PROPERTY_FIBERS_H

#include <csetjmp>
#include <functional>
#include <memory>
#include <vector>

namespace smemlint::property {

/// swapcontext() makes a system call, which would be most of the oracle's
/// time. So it only starts a fiber, and _longjmp() does the switching.
class Fibers {
public:
  explicit Fibers(unsigned Count) : All(Count) {}

  /// Runs a fiber until it yields or its Task returns. After that it starts
  /// Task again.
  void resume(unsigned Number);
  void yield();

  std::function<void()> Task;

private:
  struct Fiber {
    std::unique_ptr<char[]> Stack;
    std::jmp_buf Paused;
  };

  void start();
  static void serve(unsigned High, unsigned Low);

  std::vector<Fiber> All;
  Fiber *Running = nullptr;
  std::jmp_buf Scheduler;
};

} // namespace smemlint::property

#endif
