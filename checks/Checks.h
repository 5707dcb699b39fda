// The checks of Checks.def.

#ifndef SMEMLINT_CHECKS_CHECKS_H
#define SMEMLINT_CHECKS_CHECKS_H

#include "engine/check/Check.h"

namespace smemlint {

CheckList allChecks();
/// Null if there is no check of that name.
const Check *findCheck(llvm::StringRef Name);

} // namespace smemlint

#endif
