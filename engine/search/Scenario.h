// One concrete way to run a launch.

#ifndef SMEMLINT_ENGINE_SEARCH_SCENARIO_H
#define SMEMLINT_ENGINE_SEARCH_SCENARIO_H

#include "engine/device/KernelCall.h"
#include "engine/host/Exploration.h"
#include "engine/search/Valuation.h"

namespace smemlint {

/// The most that CUDA accepts along x, y and z.
constexpr uint32_t MaxBlockExtents[] = {1024, 1024, 64};
constexpr uint32_t MaxGridExtents[] = {0x7fffffff, 65535, 65535};

/// What the code provides for in a scenario. Its other inputs are only an
/// example, and a fault has to outlast changes to them.
struct Provision {
  /// The host's choices that shape the launch: a `case`, an option, a clamp.
  std::vector<Term> Choices;
  /// An input at the largest value that a guard admits.
  InputValues Bounds;
  /// For a partial last block: by how much each input is past a round number.
  InputValues Remainders;
};

struct Scenario {
  KernelCall Call;
  /// A block that has to be run, besides the usual ones.
  Dim3 BlockIndex = {0, 0, 0};
  /// The kernel's opt-in, if it has one.
  std::optional<uint64_t> OptInBytes;
  /// The value of HostLaunch::Attempt.
  int64_t AttemptBytes = 0;
  /// Those of the launch, and those made to arrive at these values.
  Assumptions Assumed;

  InputValues Values;
  Provision Provided;
  /// Its sizes are positive, and keep to the multiples that the code needs.
  bool IsOrdinary = true;
  /// Those of its inputs that have names: the free ones, and the lost ones.
  std::vector<WitnessInput> Inputs, Guesses;
  /// For a size that nothing bounds, made just too large: "'n' > 12288". Such
  /// a launch is refused, so it runs no block.
  std::string Threshold;
};

} // namespace smemlint

#endif
