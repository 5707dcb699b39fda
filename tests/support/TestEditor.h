// An editor for tests, which talks to a real server over its pipes.

#ifndef SMEMLINT_TESTS_SUPPORT_TESTEDITOR_H
#define SMEMLINT_TESTS_SUPPORT_TESTEDITOR_H

#include "tests/support/TestProject.h"
#include "tool/lsp/ChildServer.h"
#include "tool/lsp/Positions.h"
#include <map>

namespace smemlint::lsp {

/// The read on line 4, counted from 0, races; line 6 has the launch.
inline constexpr llvm::StringLiteral RacyReverse =
    R"(__global__ void reverse(int *data) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  tile[t] = data[t];
  data[t] = tile[63 - t];
}
void run(int *data) { reverse<<<1, 64>>>(data); }
)";

/// \p Text with the first \p Old replaced.
std::string replaced(llvm::StringRef Text, llvm::StringRef Old,
                     llvm::StringRef New);
std::string printed(const json::Value &Root);

/// Files are named from the project's root. A wait that ends in silence fails
/// the test.
class TestEditor {
public:
  /// A word may start \p Command with `NAME=value`.
  TestEditor(const TestProject &Project, std::vector<std::string> Command);

  ChildServer &server() { return *Server; }
  /// The running processes that the server has started, once there are \p
  /// Count.
  std::vector<pid_t> awaitChildren(size_t Count);

  /// Returns the server's capabilities.
  json::Value initialize(llvm::StringRef Capabilities = "{}");
  /// Returns the exit code.
  int shutDown();

  int64_t ask(llvm::StringRef Method, json::Value Params);
  /// Each returns a whole message.
  json::Value awaitAnswer(const json::Value &Id);
  json::Value awaitMethod(llvm::StringRef Method);
  json::Value call(llvm::StringRef Method, json::Value Params);
  void discardMessages() { Inbox.clear(); }

  std::string uri(llvm::StringRef Name) const;
  /// The parameters that name a file, with \p More.
  json::Object about(llvm::StringRef Name,
                     std::initializer_list<json::Object::KV> More = {}) const;
  void open(llvm::StringRef Name, llvm::StringRef Text);
  void replace(llvm::StringRef Name, Range Span, llvm::StringRef Text);
  void save(llvm::StringRef Name);
  const std::string &text(llvm::StringRef Name) { return Texts[Name.str()]; }

  /// Waits until the codes of a file's diagnostics are \p Codes, in order.
  std::vector<json::Value> awaitCodes(llvm::StringRef Name,
                                      std::vector<std::string> Codes);
  std::string hover(llvm::StringRef Name, Position Place);
  std::vector<json::Value> actions(llvm::StringRef Name, size_t Line);
  /// Edits open files only.
  void apply(const json::Value &Action);

  Encoding Units = Encoding::Utf16;

private:
  json::Value await(llvm::function_ref<bool(const json::Value &)> IsWanted);

  const TestProject &Project;
  std::unique_ptr<ChildServer> Server;
  /// What has arrived and was not asked for yet.
  std::vector<json::Value> Inbox;
  std::map<std::string, std::string> Texts;
  int64_t LastId = 0, Version = 0;
};

} // namespace smemlint::lsp

#endif
