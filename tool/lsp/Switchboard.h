// Lets any process that is forked later open a private line to one listener.

#ifndef SMEMLINT_TOOL_LSP_SWITCHBOARD_H
#define SMEMLINT_TOOL_LSP_SWITCHBOARD_H

namespace smemlint::lsp {

/// A line is one end of a socket pair, passed over another pair, so nothing has
/// a name that a stranger could connect to. A failure gives the descriptor -1.
class Switchboard {
public:
  Switchboard();
  Switchboard(const Switchboard &) = delete;
  ~Switchboard();

  /// Once the listener is forked, each process keeps its own side only.
  void becomeListener();
  void becomeCaller();

  int call() const;
  /// Waits for the next call.
  int answer() const;
  bool hasListener() const;

private:
  int Listening = -1, Calling = -1;
};

} // namespace smemlint::lsp

#endif
