// Asks git what has changed.

#ifndef SMEMLINT_TOOL_GATE_CHANGES_H
#define SMEMLINT_TOOL_GATE_CHANGES_H

#include "llvm/Support/Error.h"
#include <set>
#include <string>

namespace smemlint {

/// The absolute paths that differ between \p Revision and the working tree of
/// the checkout around \p Folder, deleted and untracked files included.
llvm::Expected<std::set<std::string>> changedSince(llvm::StringRef Revision,
                                                   llvm::StringRef Folder);

} // namespace smemlint

#endif
