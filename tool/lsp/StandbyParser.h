// A parser that has read the includes of the file being edited, and waits.
//
// Most of a parse goes into headers that an edit does not change. The standby
// stops after them, and forks for each new text of the file. It only saves
// time: whenever it gives no answer, the worker that asked parses by itself.

#ifndef SMEMLINT_TOOL_LSP_STANDBYPARSER_H
#define SMEMLINT_TOOL_LSP_STANDBYPARSER_H

#include "tool/base/Workers.h"
#include "tool/lsp/BackgroundJob.h"
#include "tool/lsp/SocketBroker.h"
#include "tool/project/Project.h"

namespace smemlint::lsp {

class StandbyParser {
public:
  explicit StandbyParser(WorkerLimits Limits) : Limits(Limits) {}

  /// Starts one for \p Text, unless the one that is there can serve.
  void prepareFor(const std::string &Path, const std::string &Text);
  void stop();
  /// Empty if there is no standby.
  const std::string &file() const { return File; }

  /// For StageOptions::Shortcut, in a process that was forked from this one.
  /// Of the units that read the file, the first to ask is served.
  std::optional<std::string> parse(const SourceUnit &Source) const;

private:
  WorkerLimits Limits;
  std::string File, Head;
  std::optional<SocketBroker> Broker;
  BackgroundJob Process;
};

} // namespace smemlint::lsp

#endif
