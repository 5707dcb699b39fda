// Runs a program from an argument vector, under a time limit.

#ifndef SMEMLINT_RUNTIME_VERIFY_RUNNER_SUBPROCESS_H
#define SMEMLINT_RUNTIME_VERIFY_RUNNER_SUBPROCESS_H

#include "runtime-verify/runner/Plan.h"

namespace smemlint::runner {

/// Holds back SIGINT, SIGTERM and SIGHUP, so that execute() can end its
/// processes first. To be called before any thread starts.
void deferInterrupts();
bool wasInterrupted();

/// Runs \p Command in \p Folder. At the limit, or on an interrupt, it is killed
/// with all that it started. The status is 127 if it could not start.
CommandResult execute(std::vector<std::string> Command,
                      const std::string &Folder, unsigned Seconds);

} // namespace smemlint::runner

#endif
