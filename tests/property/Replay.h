// Runs a finding's witness from its entry: the host, and then the launch.

#ifndef SMEMLINT_TESTS_PROPERTY_REPLAY_H
#define SMEMLINT_TESTS_PROPERTY_REPLAY_H

#include "tests/property/Alarm.h"

namespace smemlint::property {

struct CompiledHost {
  std::string Name;
  void (*Entry)(const int *In, int *Out, int Rows, int Cols, int Mode);
  /// Where the compiled code notes its launches.
  LaunchLog *Log;
};

/// What is wrong with the witness of \p Found; empty if it shows the fault in
/// one of \p Trials. An input that it does not name must not matter to the
/// launch, and has another value in each trial.
std::string replay(const Alarm &Found, const Kernel &K, CompiledKernel Code,
                   const CompiledHost &Caller, Oracle &Cpu, unsigned Trials);

} // namespace smemlint::property

#endif
