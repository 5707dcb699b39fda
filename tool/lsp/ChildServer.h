// A language server that this process starts, and talks to over pipes.

#ifndef SMEMLINT_TOOL_LSP_CHILDSERVER_H
#define SMEMLINT_TOOL_LSP_CHILDSERVER_H

#include "tool/base/ChildProcess.h"
#include "tool/lsp/Channel.h"
#include <memory>

namespace smemlint::lsp {

class ChildServer : public Channel {
public:
  /// The first word is a path. The child shares standard error, and does not
  /// outlive this process.
  static llvm::Expected<std::unique_ptr<ChildServer>>
  start(llvm::ArrayRef<std::string> Command);

  explicit ChildServer(ChildProcess Process)
      : Channel(Process.input(), Process.output()), Process(Process) {}
  ~ChildServer() { finish(); }

  pid_t process() const { return Process.id(); }
  /// Ends its input, and kills it if it lingers. Returns its exit code, or 128
  /// plus the signal that ended it.
  int finish();

private:
  ChildProcess Process;
};

/// Makes this process run \p Command instead, and so returns only on failure.
llvm::Error replaceProcess(llvm::ArrayRef<std::string> Command);

} // namespace smemlint::lsp

#endif
