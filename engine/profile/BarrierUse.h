// What a barrier was seen to order, as plain data for reports.

#ifndef SMEMLINT_ENGINE_PROFILE_BARRIERUSE_H
#define SMEMLINT_ENGINE_PROFILE_BARRIERUSE_H

#include "engine/finding/Finding.h"

namespace smemlint {

struct OrderedAccess {
  SourceSpan Where;
  Dim3 Thread;
  bool IsWrite = false;
};

/// Accesses to one address by two threads, of which at least one writes, and
/// with only one barrier between them.
struct OrderedPair {
  OrderedAccess Before, After;
  /// The name of the shared variable.
  std::string Object;
  /// Unset if an index comes from data, so that the two only may meet.
  std::optional<int64_t> OffsetBytes;
  Dim3 Block;
  bool CrossesWarps = false;

  bool isBetterThan(const std::optional<OrderedPair> &Other) const {
    return !Other ||
           std::pair(OffsetBytes.has_value(), CrossesWarps) >
               std::pair(Other->OffsetBytes.has_value(), Other->CrossesWarps);
  }
};

/// One __syncthreads() of one kernel.
struct BarrierUse {
  SourceSpan KernelDefinition;
  /// Without template arguments.
  std::string Kernel;
  SourceSpan Where;
  bool WasReached = false;
  std::optional<OrderedPair> Example;
};

} // namespace smemlint

#endif
