// One concrete way to run a launch.

#ifndef SMEMLINT_ENGINE_SEARCH_SCENARIO_H
#define SMEMLINT_ENGINE_SEARCH_SCENARIO_H

#include "engine/device/KernelCall.h"
#include "engine/host/Exploration.h"

namespace smemlint {

/// What a scenario is for, which decides what a fault in it proves.
enum class Purpose : uint8_t {
  /// Round sizes, large enough for several trips of a loop.
  Large,
  Typical,
  /// For inputs that are a radius, a depth or a count of channels.
  Small,
  /// Sizes that leave the last block of the grid partly idle.
  PartialBlock,
  /// The largest round value of one input that the host's guards admit.
  Boundary,
  /// Arguments that do not shape the launch stay unknown.
  Open,
  Odd,
  /// A size that nothing bounds, made just too large for the launch.
  Huge,
  // The rest only test whether a fault is there for every input.
  Equal,
  WideBlock,
  NarrowBlock,
  Rising,
  Falling,
  Vast,
  // These are too degenerate to show a fault by themselves.
  Ones,
  OneThread,
  Zeros
};

struct Scenario {
  Purpose Aim = Purpose::Large;
  KernelCall Call;
  /// The kernel's opt-in, if it has one.
  std::optional<uint64_t> OptInBytes;
  /// The value of HostLaunch::Attempt.
  int64_t AttemptBytes = 0;
  /// The size depends on an input that the kernel never sees, so the caller can
  /// always make it large enough.
  bool HasFreeSize = false;
  /// The program computes the size or the block, in a way that was not
  /// followed.
  bool HasLostSize = false;
  /// An argument was given a value, though the program computes one.
  bool HasLostArgument = false;
  /// The program picks the block in a way that was not followed, and a kernel
  /// may rely on its shape.
  bool HasGuessedBlock = false;
  /// The inputs that the launch depends on, by name: "'n' is 256".
  std::vector<std::string> Inputs;
  /// For Huge: "'n' > 12288".
  std::string Threshold;
};

} // namespace smemlint

#endif
