// Unified diffs, as `git apply` and `patch -p1` take them.

#ifndef SMEMLINT_TOOL_REPAIR_DIFF_H
#define SMEMLINT_TOOL_REPAIR_DIFF_H

#include "llvm/ADT/StringRef.h"

namespace smemlint {

/// Empty if the texts are equal. Bytes are copied, whatever their encoding.
std::string unifiedDiff(llvm::StringRef RelativePath, llvm::StringRef Old,
                        llvm::StringRef New);

} // namespace smemlint

#endif
