// What `smemlint report` writes.

#ifndef SMEMLINT_TOOL_REPORT_LAUNCHREPORT_H
#define SMEMLINT_TOOL_REPORT_LAUNCHREPORT_H

#include "tool/output/Formats.h"

namespace smemlint {

/// A table of the launches, and if \p WithAccesses one of each's accesses.
void renderLaunches(const Report &, const RenderContext &, llvm::raw_ostream &,
                    bool WithAccesses);

/// A table of the barriers, after an empty line; nothing if there are none.
void renderBarriers(const Report &, const RenderContext &, llvm::raw_ostream &);

/// One page that needs no other file, and runs no script.
void renderHtml(const Report &, const RenderContext &, llvm::raw_ostream &);

} // namespace smemlint

#endif
