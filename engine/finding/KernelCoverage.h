// How far a kernel was analysed, as reports show it.

#ifndef SMEMLINT_ENGINE_FINDING_KERNELCOVERAGE_H
#define SMEMLINT_ENGINE_FINDING_KERNELCOVERAGE_H

#include "engine/finding/Finding.h"

namespace smemlint {

enum class Coverage : uint8_t { Full, Partial, None };

/// How far one kernel, over all its instantiations and launches, was analysed.
struct KernelCoverage {
  std::string Name;
  SourceSpan Where;
  /// It or a function that it calls declares shared memory.
  bool UsesShared = false;
  Coverage Extent = Coverage::Full;
  /// What was left out, and where; empty if Extent is Full.
  std::vector<Note> Reasons;
};

} // namespace smemlint

#endif
