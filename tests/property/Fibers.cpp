// A fortified _longjmp() refuses to go to another stack.
#undef _FORTIFY_SOURCE

#include "tests/property/Fibers.h"
#include <cstdint>
#include <ucontext.h>

namespace smemlint::property {

constexpr size_t StackBytes = 64 << 10;

/// makecontext() passes only ints, so the object's address comes in halves.
void Fibers::serve(unsigned High, unsigned Low) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto *Self = reinterpret_cast<Fibers *>(uint64_t(High) << 32 | Low);
  for (;;) {
    Self->Task();
    Self->yield();
  }
}

/// It never returns, so AddressSanitizer would leave its frame poisoned.
[[gnu::no_sanitize_address]] void Fibers::start() {
  Running->Stack = std::make_unique<char[]>(StackBytes);
  ucontext_t Context;
  getcontext(&Context);
  Context.uc_stack.ss_sp = Running->Stack.get();
  Context.uc_stack.ss_size = StackBytes;
  auto Self = reinterpret_cast<uint64_t>(this);
  makecontext(&Context, reinterpret_cast<void (*)()>(serve), 2,
              unsigned(Self >> 32), unsigned(Self));
  setcontext(&Context);
}

void Fibers::resume(unsigned Number) {
  Running = &All[Number];
  if (_setjmp(Scheduler))
    return;
  if (!Running->Stack)
    start();
  _longjmp(Running->Paused, 1);
}

void Fibers::yield() {
  if (!_setjmp(Running->Paused))
    _longjmp(Scheduler, 1);
}

} // namespace smemlint::property
