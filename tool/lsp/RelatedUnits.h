// Which other files an open file is analysed with.

#ifndef SMEMLINT_TOOL_LSP_RELATEDUNITS_H
#define SMEMLINT_TOOL_LSP_RELATEDUNITS_H

#include "tool/pipeline/Linter.h"

namespace smemlint::lsp {

/// Whether \p File is worth analysing whatever uses it.
bool holdsCuda(llvm::StringRef File, SourceFiles &Sources);

/// The units that an edit of \p File can affect, if they are few enough to
/// analyse after each edit; else only the unit that reads it. Empty for a file
/// that has nothing to do with CUDA.
std::vector<std::string> findRelatedUnits(const std::string &File,
                                          const LintOptions &Options,
                                          const SourceFiles::Overlay &Unsaved);

} // namespace smemlint::lsp

#endif
