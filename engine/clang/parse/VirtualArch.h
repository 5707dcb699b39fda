// An architecture that device code is compiled for.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_VIRTUALARCH_H
#define SMEMLINT_ENGINE_CLANG_PARSE_VIRTUALARCH_H

#include <cstdint>
#include <string>
#include <vector>

namespace smemlint {

/// In `-gencode arch=compute_80,code=sm_86`, __CUDA_ARCH__ follows the virtual
/// architecture, 80, and the limits follow the real one, 86.
struct VirtualArch {
  /// 90 for compute_90.
  uint32_t Number = 0;
  /// 'a' for compute_90a, 'f' for compute_100f, or else 0.
  char Suffix = 0;
  /// The real architectures; empty if nobody named one.
  std::vector<uint32_t> RunsOn;

  /// As --arch takes it: "sm_90a".
  std::string name() const {
    return "sm_" + std::to_string(Number) + std::string(Suffix != 0, Suffix);
  }
  bool operator==(const VirtualArch &) const = default;
};

} // namespace smemlint

#endif
