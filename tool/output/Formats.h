// The formats of a report. Each has its own file.

#ifndef SMEMLINT_TOOL_OUTPUT_FORMATS_H
#define SMEMLINT_TOOL_OUTPUT_FORMATS_H

#include "tool/base/SourceFiles.h"
#include "tool/gate/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace smemlint {

struct RenderContext {
  /// Paths are written relative to this folder.
  std::string Root;
  SourceFiles &Sources;
};

using Renderer = void (*)(const Report &, const RenderContext &,
                          llvm::raw_ostream &);

/// Like Clang's diagnostics; in colour if the stream has colours enabled.
void renderText(const Report &, const RenderContext &, llvm::raw_ostream &);
void renderJson(const Report &, const RenderContext &, llvm::raw_ostream &);
void renderSarif(const Report &, const RenderContext &, llvm::raw_ostream &);
void renderGitLab(const Report &, const RenderContext &, llvm::raw_ostream &);
void renderGitHub(const Report &, const RenderContext &, llvm::raw_ostream &);

/// By the name that --format takes.
llvm::Expected<Renderer> findRenderer(llvm::StringRef Name);

/// The closing lines for standard error: what was and was not analysed, and
/// why. Long lists are cut short unless \p Verbose.
void renderSummary(const Report &, const RenderContext &, llvm::raw_ostream &,
                   bool Verbose);

/// "file:line:column", as far as they are known.
std::string describePlace(const SourceSpan &Where, llvm::StringRef Root);

/// The message, then a line for each note, for formats that have only one
/// place.
std::string messageWithNotes(const Finding &Found, llvm::StringRef Root);

} // namespace smemlint

#endif
