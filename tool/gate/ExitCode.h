// What a filtered report means for the exit code.

#ifndef SMEMLINT_TOOL_GATE_EXITCODE_H
#define SMEMLINT_TOOL_GATE_EXITCODE_H

#include "tool/config/Configuration.h"
#include "tool/gate/Report.h"

namespace smemlint {

enum class ExitCode : uint8_t { Clean = 0, Findings = 1, Trouble = 2 };

ExitCode exitCodeFor(const Report &Whole, Configuration &Config);

} // namespace smemlint

#endif
