// What the analysis says about one open file, at one moment.

#ifndef SMEMLINT_TOOL_LSP_SNAPSHOT_H
#define SMEMLINT_TOOL_LSP_SNAPSHOT_H

#include "tool/pipeline/Linter.h"

namespace smemlint::lsp {

/// In the order of arrival. The user sees each without waiting for the next.
enum class Stage : uint8_t { None, RelatedUnits, Findings, Repairs };

struct FileDigest {
  std::string Path, Digest;
};

struct Snapshot {
  Stage Reached = Stage::None;
  /// The units that are analysed for the file's sake: its includers, and those
  /// that call it or are called by it.
  std::vector<std::string> RelatedUnits;
  /// The project's files that went into the result.
  std::vector<std::string> Reads;
  /// Only the findings that have a place in the file.
  AnalysisResult Result;
  std::vector<FileReport> Files;
  std::vector<Note> Warnings;
  /// The texts that the repairs are for.
  std::vector<FileDigest> Edited;
};

/// Where \p File shows \p Found: at its own place, or else at the call or
/// launch that leads there. Null if it has no part in it.
const SourceSpan *placeIn(llvm::StringRef File, const Finding &Found);

/// Analyses \p File, and hands over a snapshot for each stage that has news.
/// \p RelatedUnits are looked for unless they are given.
void takeSnapshots(const std::string &File,
                   std::optional<std::vector<std::string>> RelatedUnits,
                   LintOptions Options, const SourceFiles::Overlay &Unsaved,
                   llvm::function_ref<void(const Snapshot &)> Deliver);

} // namespace smemlint::lsp

#endif
