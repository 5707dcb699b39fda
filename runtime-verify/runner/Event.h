// What the probes write on the GPU, and the runner reads back.

#ifndef SMEMLINT_RUNTIME_VERIFY_RUNNER_EVENT_H
#define SMEMLINT_RUNTIME_VERIFY_RUNNER_EVENT_H

#include <cstdint>

namespace smemlint::runner {

enum class EventKind : uint8_t {
  Read,
  Write,
  Atomic,
  /// The thread has passed a barrier of the whole block.
  Barrier,
  WarpSync,
  /// Anything else that may order accesses: a partial barrier, a fence.
  OtherSync,
  /// Value says whether it was taken.
  Branch,
  /// The finding's variable: SizeBytes from Address, with Value unused bytes on
  /// each side.
  Object
};

/// Which of a variant's lines an instruction is on.
enum LineRole : uint8_t { OnOwn = 1, OnOther = 2, OnOrigin = 4 };

struct Event {
  EventKind What;
  uint8_t Roles;
  /// Counted along x first.
  uint16_t Thread;
  uint32_t Line;
  /// In the block's shared memory.
  uint32_t Address, SizeBytes;
  /// Up to 8 bytes: those written, or those read from poisoned memory.
  uint64_t Value;
};

/// The device variable `smemlintTrace`.
struct TraceState {
  uint64_t EventsAddress;
  uint32_t Capacity, Count;
  /// If set, shared memory starts out full of the byte Poison.
  uint32_t IsPoisoned, Poison;
  uint32_t StaticBytes;
  /// A thread was made to exit before an access that would have crashed.
  uint32_t StoppedThread;
  /// A sum over the kernel's buffers.
  unsigned long long Digest;
};

} // namespace smemlint::runner

#endif
