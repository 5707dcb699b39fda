// A bundle on disk: writing it, and running it on this machine.

#ifndef SMEMLINT_TOOL_VERIFY_BUNDLEFOLDER_H
#define SMEMLINT_TOOL_VERIFY_BUNDLEFOLDER_H

#include "runtime-verify/ReproducerInput.h"
#include "llvm/Support/Error.h"

namespace smemlint {

/// A bundle also holds its findings in these formats, to add verdicts to.
constexpr llvm::StringLiteral JsonFile = "findings.json",
                              SarifFile = "findings.sarif";

/// Fails unless \p Folder is absent or empty.
llvm::Error checkBundleTarget(llvm::StringRef Folder);

/// Writes the whole folder or none of it.
llvm::Error writeBundle(llvm::StringRef Folder, const verify::FileTexts &Files);

/// Succeeds if the run left results. Its progress and errors go to the
/// terminal.
llvm::Error runBundle(llvm::StringRef Folder,
                      llvm::ArrayRef<std::string> Options);

} // namespace smemlint

#endif
