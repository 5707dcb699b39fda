// Lets any process that is forked later connect to one server process.

#ifndef SMEMLINT_TOOL_LSP_SOCKETBROKER_H
#define SMEMLINT_TOOL_LSP_SOCKETBROKER_H

namespace smemlint::lsp {

/// A connection is one end of a socket pair, passed over another pair, so
/// nothing has a name that a stranger could connect to. A failure gives the
/// descriptor -1.
class SocketBroker {
public:
  SocketBroker();
  SocketBroker(const SocketBroker &) = delete;
  ~SocketBroker();

  /// Once the server is forked, each process keeps its own side only.
  void becomeServer();
  void becomeClient();

  int connect() const;
  /// Waits for the next connection.
  int accept() const;
  bool hasServer() const;

private:
  int ServerEnd = -1, ClientEnd = -1;
};

} // namespace smemlint::lsp

#endif
