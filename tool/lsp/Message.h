// JSON-RPC requests, responses and notifications.

#ifndef SMEMLINT_TOOL_LSP_MESSAGE_H
#define SMEMLINT_TOOL_LSP_MESSAGE_H

#include "tool/lsp/Channel.h"
#include "llvm/Support/JSON.h"

namespace smemlint::lsp {

namespace json = llvm::json;

/// The `source` of every diagnostic.
inline constexpr llvm::StringLiteral ServerName = "smemlint";

enum class ErrorCode : int {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  ServerNotInitialized = -32002,
  RequestCancelled = -32800,
  ContentModified = -32801
};

struct Message {
  /// As it arrived.
  std::string Body;
  /// Empty for a response.
  std::string Method;
  /// Null for a notification.
  json::Value Id = nullptr;
  json::Value Params = nullptr, Result = nullptr;

  bool isResponse() const { return Method.empty(); }
  bool isRequest() const { return !isResponse() && !Id.getAsNull(); }
};

/// The next message of an editor. Whatever is no JSON-RPC message is answered
/// with an error and skipped.
std::optional<Message> receiveFromClient(Channel &Client);
/// The next message of a server. One that cannot be read has only its Body.
std::optional<Message> receiveFromServer(Channel &Server);

std::string request(json::Value Id, llvm::StringRef Method, json::Value Params);
std::string notification(llvm::StringRef Method, json::Value Params);
std::string response(json::Value Id, json::Value Result);
std::string errorResponse(json::Value Id, ErrorCode Code,
                          const llvm::Twine &Text);

/// The value at a path such as "textDocument.uri"; null if there is none.
const json::Value *findField(const json::Value &Root, llvm::StringRef Path);
/// Each is empty unless there is such a value at \p Path.
llvm::StringRef stringAt(const json::Value &Root, llvm::StringRef Path);
llvm::ArrayRef<json::Value> arrayAt(const json::Value &Root,
                                    llvm::StringRef Path);
std::optional<int64_t> integerAt(const json::Value &Root, llvm::StringRef Path);

/// Empty unless \p Uri names a file.
std::string pathOfUri(llvm::StringRef Uri);
std::string uriOfPath(llvm::StringRef Path);

} // namespace smemlint::lsp

#endif
