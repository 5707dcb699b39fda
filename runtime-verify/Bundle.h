// A folder that verifies findings on any machine with a GPU and the CUDA
// toolkit: the user's sources, a plan, and the runner.

#ifndef SMEMLINT_RUNTIME_VERIFY_BUNDLE_H
#define SMEMLINT_RUNTIME_VERIFY_BUNDLE_H

#include "runtime-verify/ReproducerInput.h"
#include "runtime-verify/runner/Plan.h"

namespace smemlint::verify {

/// The one file of a bundle that must be executable.
constexpr std::string_view RunScript = "run";

class Bundle {
public:
  /// The finding must have a kind of GpuEvidence.
  void add(const ReproducerInput &Input);

  /// Every file, by its path in the bundle.
  FileTexts finish() &&;

private:
  runner::Plan Whole;
  FileTexts Files;
};

} // namespace smemlint::verify

#endif
