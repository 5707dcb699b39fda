// Tells clangd how to read the files that are written for nvcc.

#ifndef SMEMLINT_TOOL_CLANGD_FLAGSUPPLIER_H
#define SMEMLINT_TOOL_CLANGD_FLAGSUPPLIER_H

#include "tool/lsp/Message.h"
#include <map>

namespace smemlint::lsp {

/// The installed smemlint, and what the user wants passed to it.
struct LintProgram {
  std::string Path;
  std::vector<std::string> Options;
};

class FlagSupplier {
public:
  explicit FlagSupplier(LintProgram Lint) : Lint(std::move(Lint)) {}

  /// The notification that clangd needs before \p FromEditor, if any.
  std::optional<std::string> settingsBefore(const Message &FromEditor);

private:
  /// Null if clangd should keep its own.
  json::Value commandFor(const std::string &Path) const;

  LintProgram Lint;
  /// By path, for each CUDA file that was opened.
  std::map<std::string, json::Value> Supplied;
};

} // namespace smemlint::lsp

#endif
