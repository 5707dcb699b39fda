// One concrete way to run a launch.

#ifndef SMEMLINT_ENGINE_SEARCH_SCENARIO_H
#define SMEMLINT_ENGINE_SEARCH_SCENARIO_H

#include "engine/device/KernelCall.h"
#include "engine/host/Exploration.h"

namespace smemlint {

/// The most that CUDA accepts along x, y and z.
constexpr uint32_t MaxBlockExtents[] = {1024, 1024, 64};
constexpr uint32_t MaxGridExtents[] = {0x7fffffff, 65535, 65535};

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
  VeryLarge,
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
  /// Those of the launch, and those made to arrive at these values.
  Assumptions Assumed;
  /// The inputs that the launch depends on, by name: "'n' is 256".
  std::vector<std::string> Inputs;
  /// For Huge: "'n' > 12288".
  std::string Threshold;
};

} // namespace smemlint

#endif
