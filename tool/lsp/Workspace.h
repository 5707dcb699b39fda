// The open files, and the analysis that keeps up with them.

#ifndef SMEMLINT_TOOL_LSP_WORKSPACE_H
#define SMEMLINT_TOOL_LSP_WORKSPACE_H

#include "tool/lsp/BackgroundJob.h"
#include "tool/lsp/Presenter.h"
#include "tool/lsp/StandbyParser.h"

namespace smemlint::lsp {

struct Document {
  int64_t Version = 0;
  /// Its stage is None while it is out of date.
  Snapshot Latest;
  bool KnowsRelatedUnits = false;
  /// Counts edits to any document. The one edited last is analysed first.
  uint64_t LastEdit = 0;
};

/// Analyses one document at a time, and drops that work when a file changes.
class Workspace {
public:
  /// \p OnFindings is told of a document whose snapshot has new findings.
  Workspace(LintOptions Options,
            std::function<void(const std::string &Path)> OnFindings);

  const OpenFiles &files() const { return Open; }
  /// Null unless it is open.
  const Document *find(const std::string &Path) const;

  /// Opens the document if need be.
  void setText(const std::string &Path, llvm::StringRef Uri, int64_t Version,
               std::string Text);
  void close(const std::string &Path);
  void changedOnDisk(const std::string &Path);
  /// Analyses a document again, and looks for its related units anew.
  void refresh(const std::string &Path);

  /// What to wait on; null while idle.
  Channel *results() { return Job.results(); }
  /// Takes the results that have arrived, and starts the next analysis.
  void advance();

private:
  void invalidate(const std::string &Path, Document &Stale);
  void invalidateReadersOf(const std::string &Path);
  void collect();
  void startNext();
  void conclude(llvm::Error Failed);

  LintOptions Options;
  std::function<void(const std::string &)> OnFindings;
  OpenFiles Open;
  std::map<std::string, Document> Documents;
  StandbyParser Parser;
  BackgroundJob Job;
  /// The document that Job is for.
  std::string Current;
  uint64_t Edits = 0;
};

} // namespace smemlint::lsp

#endif
