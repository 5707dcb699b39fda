// All that the execution of a block depends on.

#ifndef SMEMLINT_ENGINE_DEVICE_KERNELCALL_H
#define SMEMLINT_ENGINE_DEVICE_KERNELCALL_H

#include "engine/link/Program.h"

namespace smemlint {

/// One scalar of an argument. What no field covers is unknown.
struct CallField {
  /// Past the kernel's parameters, Param counts on through its symbols().
  uint32_t Param = 0, OffsetBytes = 0;
  ir::Type Ty = ir::Type::Void;
  /// If false, Bits only tells this unknown from others.
  bool IsKnown = false;
  /// Buffers are numbered from FirstOpenObject, in order of appearance.
  int64_t Bits = 0;

  auto operator<=>(const CallField &) const = default;
};

struct KernelCall {
  const LinkedFunction *Kernel = nullptr;
  Dim3 Grid, Block;
  /// Unset if there is no launch to say.
  std::optional<uint64_t> DynamicBytes;
  std::vector<CallField> Fields;

  auto operator<=>(const KernelCall &) const = default;
};

} // namespace smemlint

#endif
