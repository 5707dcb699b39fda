// Finds the macros that a build must define for a file to have any kernels, as
// USE_CUDA in a file that is all inside `#ifdef USE_CUDA`.

#ifndef SMEMLINT_TOOL_PROJECT_GUARDMACROS_H
#define SMEMLINT_TOOL_PROJECT_GUARDMACROS_H

#include "tool/project/Project.h"
#include "tool/project/TextSummary.h"

namespace smemlint {

/// Defines such macros in each of \p Units that reads such a file, unless its
/// flags or its headers decide them. A unit that shares a header with it gets
/// them too, so that both agree on the classes there.
void defineGuardMacros(llvm::ArrayRef<SourceUnit *> Units, SourceFiles &Sources,
                       TextSummaries &Texts);

} // namespace smemlint

#endif
