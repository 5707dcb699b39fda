// Names for findings that outlast edits elsewhere in their file.

#ifndef SMEMLINT_TOOL_GATE_FINGERPRINT_H
#define SMEMLINT_TOOL_GATE_FINGERPRINT_H

#include "engine/finding/Finding.h"
#include "tool/base/SourceFiles.h"

namespace smemlint {

/// Identifies a finding by its check, its file as seen from \p Root, its kernel
/// and the text of its line, so that it survives moved and re-indented lines.
/// A change to it needs a new BaselineVersion.
std::string fingerprint(const Finding &Found, llvm::StringRef Root,
                        SourceFiles &Sources);

/// The same for a list, with equal ones told apart by their order.
std::vector<std::string> uniqueFingerprints(llvm::ArrayRef<Finding> Findings,
                                            llvm::StringRef Root,
                                            SourceFiles &Sources);

} // namespace smemlint

#endif
