// Notes for the other lines that one piece of advice holds for.

#ifndef SMEMLINT_CHECKS_SUPPORT_ALIKE_H
#define SMEMLINT_CHECKS_SUPPORT_ALIKE_H

#include "engine/check/Evidence.h"

namespace smemlint {

/// Points from \p F at a few other \p Sites that have the same trouble.
void noteAlike(Finding &F, const BlockRun &Run, llvm::ArrayRef<SiteId> Sites);

} // namespace smemlint

#endif
