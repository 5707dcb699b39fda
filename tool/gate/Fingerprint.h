// Names for findings that outlast edits elsewhere in their file.

#ifndef SMEMLINT_TOOL_GATE_FINGERPRINT_H
#define SMEMLINT_TOOL_GATE_FINGERPRINT_H

#include "engine/finding/Finding.h"
#include "tool/base/SourceFiles.h"

namespace smemlint {

/// Identifies a finding by its check, its file as seen from \p Root, its kernel
/// and the text of its line, so that it survives moved and re-indented lines.
/// Reports and version 1 baselines hold it, so it must never change.
std::string fingerprint(const Finding &Found, llvm::StringRef Root,
                        SourceFiles &Sources);
/// The fingerprint that a finding at \p Where would have.
std::string fingerprint(llvm::StringRef CheckName, const SourceSpan &Where,
                        llvm::StringRef Kernel, llvm::StringRef Root,
                        SourceFiles &Sources);

/// The same for a list, with equal ones told apart by their order.
std::vector<std::string> uniqueFingerprints(llvm::ArrayRef<Finding> Findings,
                                            llvm::StringRef Root,
                                            SourceFiles &Sources);

} // namespace smemlint

#endif
