// Applies repairs to a project until none is left: what --fix and --diff do.

#ifndef SMEMLINT_TOOL_PIPELINE_FIXER_H
#define SMEMLINT_TOOL_PIPELINE_FIXER_H

#include "tool/pipeline/Linter.h"

namespace smemlint {

struct FixedProject {
  /// The edited files as they were read, and as they are to be.
  SourceFiles::Overlay Old, New;
  size_t Repairs = 0;
  /// What is found in the new text.
  Report Remaining;
};

/// Starts from \p Found, which a run with \p Options gave, and touches no file.
/// With \p SparesReadOnly, a repair that edits a read-only file is not taken,
/// and what remains has a warning for that file.
llvm::Expected<FixedProject> fixInMemory(const LintOptions &Options,
                                         const Report &Found,
                                         bool SparesReadOnly);

/// Does not start if a file has changed since it was read. An error says which
/// files were written and which were not.
llvm::Error writeFixes(const FixedProject &Fixed);

/// The nearest folder, from \p Folder upward, that holds every edited file.
std::string diffRoot(const FixedProject &Fixed, llvm::StringRef Folder);
std::string diffOf(const FixedProject &Fixed, llvm::StringRef Root);

} // namespace smemlint

#endif
