// The kernels that sources launch, for a run that found the definition of none.

#ifndef SMEMLINT_TOOL_GATE_UNSEENKERNELS_H
#define SMEMLINT_TOOL_GATE_UNSEENKERNELS_H

#include "tool/base/SourceFiles.h"
#include "tool/gate/Report.h"

namespace smemlint {

/// One entry, not analysed, for each name that the text of \p Files launches.
std::vector<KernelCoverage> kernelsLaunchedIn(llvm::ArrayRef<FileReport> Files,
                                              SourceFiles &Sources);

} // namespace smemlint

#endif
