// Looks for a finding's fault in the events that the GPU recorded. Nothing here
// takes a thread or an address from the witness: only its lines.

#ifndef SMEMLINT_RUNTIME_VERIFY_RUNNER_TRACE_H
#define SMEMLINT_RUNTIME_VERIFY_RUNNER_TRACE_H

#include "runtime-verify/runner/Event.h"
#include "runtime-verify/runner/Plan.h"

namespace smemlint::runner {

/// One launch.
struct Trace {
  /// In the order in which they happened.
  std::vector<Event> Events;
  /// The GPU had no room for the rest.
  bool IsCutShort = false;
  uint8_t Poison = 0;
  /// Of the buffers afterwards.
  uint64_t Digest = 0;
  /// Without the probes, the kernel would have crashed.
  bool StoppedThread = false;
};

/// The poisons to launch with when looking for unwritten reads. The first comes
/// again, to tell whether the kernel's output is steady at all.
constexpr std::array<uint8_t, 4> Poisons = {0x00, 0x7e, 0xfe, 0x00};

/// Whether an access, or for Divergence a barrier, on the finding's lines ran.
bool reachesLines(Fault Kind, const Trace &Seen);

/// Describes the fault; empty if there is none. \p Seen holds one trace for
/// each of Poisons if \p Kind is Unwritten, and otherwise one.
std::string findFault(Fault Kind, const std::vector<Trace> &Seen);

} // namespace smemlint::runner

#endif
