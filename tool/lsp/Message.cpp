#include "tool/lsp/Message.h"
#include "tool/base/Json.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LSP/Protocol.h"

using namespace llvm;

namespace smemlint::lsp {
namespace {

struct Rejection {
  ErrorCode Code;
  std::string Reason;
};

/// Fills in \p Into from its body, as far as that is sound.
std::optional<Rejection> decode(Message &Into) {
  Expected<json::Value> Root = parseJson(validUtf8(Into.Body));
  if (!Root)
    return Rejection{ErrorCode::ParseError, toString(Root.takeError())};
  auto Invalid = [](const char *Reason) {
    return Rejection{ErrorCode::InvalidRequest, Reason};
  };
  json::Object *Fields = Root->getAsObject();
  if (!Fields)
    return Invalid("a message must be an object");
  const json::Value *Id = Fields->get("id");
  if (Id && !Id->getAsString() && !Id->getAsNumber() && !Id->getAsNull())
    return Invalid("'id' must be a number or a string");
  if (Id)
    Into.Id = *Id;
  if (stringAt(*Root, "jsonrpc") != "2.0")
    return Invalid("'jsonrpc' must be \"2.0\"");
  Into.Method = stringAt(*Root, "method");
  bool IsResponse = Id && !Fields->get("method") &&
                    (Fields->get("result") || Fields->get("error"));
  if (Into.Method.empty() && !IsResponse)
    return Invalid("'method' must be a name");
  Into.Params = std::move((*Fields)["params"]);
  Into.Result = std::move((*Fields)["result"]);
  return std::nullopt;
}

std::string encode(json::Object Fields) {
  Fields["jsonrpc"] = "2.0";
  std::string Body;
  raw_string_ostream(Body) << json::Value(std::move(Fields));
  return Body;
}

} // namespace

std::optional<Message> receiveFromClient(Channel &Client) {
  for (;;) {
    Expected<std::optional<std::string>> Body = Client.receive();
    if (!Body) {
      Client.send(errorResponse(nullptr, ErrorCode::ParseError,
                                toString(Body.takeError())));
      continue;
    }
    if (!*Body)
      return std::nullopt;
    Message Received = {std::move(**Body)};
    std::optional<Rejection> Fault = decode(Received);
    if (!Fault)
      return Received;
    Client.send(errorResponse(Received.Id, Fault->Code, Fault->Reason));
  }
}

std::optional<Message> receiveFromServer(Channel &Server) {
  std::optional<std::string> Body;
  while (errorToBool(Server.receive().moveInto(Body)))
    ;
  if (!Body)
    return std::nullopt;
  Message Received = {std::move(*Body)};
  if (decode(Received))
    Received.Id = nullptr;
  return Received;
}

std::string request(json::Value Id, StringRef Method, json::Value Params) {
  return encode(json::Object{{"id", std::move(Id)},
                             {"method", Method},
                             {"params", std::move(Params)}});
}

std::string notification(StringRef Method, json::Value Params) {
  return encode(
      json::Object{{"method", Method}, {"params", std::move(Params)}});
}

std::string response(json::Value Id, json::Value Result) {
  return encode(
      json::Object{{"id", std::move(Id)}, {"result", std::move(Result)}});
}

std::string errorResponse(json::Value Id, ErrorCode Code, const Twine &Text) {
  return encode(json::Object{
      {"id", std::move(Id)},
      {"error", json::Object{{"code", static_cast<int>(Code)},
                             {"message", validUtf8(Text.str())}}}});
}

const json::Value *findField(const json::Value &Root, StringRef Path) {
  const json::Value *Current = &Root;
  while (Current && !Path.empty()) {
    auto [Name, Rest] = Path.split('.');
    const json::Object *Fields = Current->getAsObject();
    Current = Fields ? Fields->get(Name) : nullptr;
    Path = Rest;
  }
  return Current;
}

StringRef stringAt(const json::Value &Root, StringRef Path) {
  const json::Value *Found = findField(Root, Path);
  return Found ? Found->getAsString().value_or("") : "";
}

ArrayRef<json::Value> arrayAt(const json::Value &Root, StringRef Path) {
  const json::Value *Found = findField(Root, Path);
  const json::Array *Items = Found ? Found->getAsArray() : nullptr;
  return Items ? ArrayRef(Items->data(), Items->size())
               : ArrayRef<json::Value>();
}

std::optional<int64_t> integerAt(const json::Value &Root, StringRef Path) {
  const json::Value *Found = findField(Root, Path);
  return Found ? Found->getAsInteger() : std::nullopt;
}

std::string pathOfUri(StringRef Uri) {
  if (!Uri.starts_with("file:/"))
    return "";
  auto File = expectedToOptional(llvm::lsp::URIForFile::fromURI(Uri));
  return File && !File->file().contains('\0') ? File->file().str() : "";
}

std::string uriOfPath(StringRef Path) {
  auto File = expectedToOptional(llvm::lsp::URIForFile::fromFile(Path));
  return File ? File->uri().str() : "";
}

} // namespace smemlint::lsp
