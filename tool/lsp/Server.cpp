#include "tool/lsp/Server.h"
#include "tool/base/Failure.h"
#include "tool/base/Json.h"
#include "tool/base/Paths.h"
#include "tool/lsp/Workspace.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace smemlint::lsp {
namespace {

/// The protocol's TextDocumentSyncKind and MessageType.
constexpr int IncrementalSync = 2, ErrorMessage = 1;
constexpr std::chrono::seconds ShutdownTimeout(2);

ClientTraits traitsOf(const json::Value &Params) {
  ClientTraits Traits;
  for (const json::Value &Name :
       reverse(arrayAt(Params, "capabilities.general.positionEncodings")))
    Traits.Units = findEncoding(stringAt(Name, "")).value_or(Traits.Units);
  Traits.ReadsMarkdown = is_contained(
      arrayAt(Params, "capabilities.textDocument.hover.contentFormat"),
      "markdown");
  const json::Value *Watching = findField(
      Params,
      "capabilities.workspace.didChangeWatchedFiles.dynamicRegistration");
  Traits.WatchesFiles = Watching && *Watching == true;
  return Traits;
}

/// Empty for a document that is no file, which is then left alone.
std::string resolveUri(StringRef Uri) {
  std::string Path = pathOfUri(Uri);
  return Path.empty() ? "" : resolvePath("/", Path);
}

Expected<std::string> documentOf(const Message &Received) {
  StringRef Uri = stringAt(Received.Params, "textDocument.uri");
  if (Uri.empty())
    return failure("'textDocument.uri' must be a URI");
  return resolveUri(Uri);
}

/// A request that may have to wait for the analysis.
struct PendingRequest {
  json::Value Id;
  std::string Path;
  Range Where;
  bool IsHover = false;
};

class Server {
public:
  Server(Channel &Editor, LintOptions Options)
      : Editor(Editor),
        Files(std::move(Options), std::bind_front(&Server::publish, this)) {}

  bool run() {
    while (!IsExiting && Editor.isOpen()) {
      Channel::transfer({&Editor, Files.results()});
      // All edits that have arrived are taken before an analysis starts.
      while (auto Received =
                 IsExiting ? std::nullopt : receiveFromClient(Editor))
        handle(*Received);
      Files.advance();
      erase_if(Waiting,
               [&](const PendingRequest &Each) { return tryAnswer(Each); });
      // An answer may have found its snapshot out of date.
      if (!Files.results())
        Files.advance();
    }
    Editor.flush(Clock::now() + ShutdownTimeout);
    return IsShutDown;
  }

private:
  using Handler = Error (Server::*)(const Message &);

  void handle(const Message &Received) {
    IsExiting = Received.Method == "exit";
    if (Received.isRequest())
      handleRequest(Received);
    else if (IsInitialized && !IsShutDown)
      handleNotification(Received);
  }

  void handleRequest(const Message &Received) {
    auto Refuse = [&](ErrorCode Code, const Twine &Why) {
      Editor.send(errorResponse(Received.Id, Code, Why));
    };
    Handler Handle = StringSwitch<Handler>(Received.Method)
                         .Case("initialize", &Server::initialize)
                         .Case("shutdown", &Server::shutDown)
                         .Case("textDocument/hover", &Server::hover)
                         .Case("textDocument/codeAction", &Server::codeAction)
                         .Default(nullptr);
    bool IsFirst = Handle == &Server::initialize;
    if (!IsInitialized && !IsFirst)
      Refuse(ErrorCode::ServerNotInitialized, "'initialize' must come first");
    else if (IsShutDown)
      Refuse(ErrorCode::InvalidRequest, "the server is shut down");
    else if (IsInitialized && IsFirst)
      Refuse(ErrorCode::InvalidRequest, "the server is initialized already");
    else if (!Handle)
      Refuse(ErrorCode::MethodNotFound, "no method '" + Received.Method + "'");
    else if (Error Failed = (this->*Handle)(Received))
      Refuse(ErrorCode::InvalidParams, toString(std::move(Failed)));
  }

  void handleNotification(const Message &Received) {
    Handler Handle =
        StringSwitch<Handler>(Received.Method)
            .Case("initialized", &Server::watchFiles)
            .Case("$/cancelRequest", &Server::cancelRequest)
            .Case("textDocument/didOpen", &Server::didOpen)
            .Case("textDocument/didChange", &Server::didChange)
            .Case("textDocument/didSave", &Server::didSave)
            .Case("textDocument/didClose", &Server::didClose)
            .Case("workspace/didChangeWatchedFiles", &Server::didChangeFiles)
            .Default(nullptr);
    if (!Handle)
      return;
    // A notification cannot be answered, so its error goes to the editor's log.
    if (Error Failed = (this->*Handle)(Received))
      Editor.send(notification(
          "window/logMessage",
          json::Object{{"type", ErrorMessage},
                       {"message", validUtf8(Received.Method + ": " +
                                             toString(std::move(Failed)))}}));
  }

  Error initialize(const Message &Received) {
    if (!Received.Params.getAsObject())
      return failure("'params' must be an object");
    IsInitialized = true;
    Client = traitsOf(Received.Params);
    json::Object Capabilities{
        {"positionEncoding", encodingName(Client.Units)},
        {"textDocumentSync", json::Object{{"openClose", true},
                                          {"change", IncrementalSync},
                                          {"save", true}}},
        {"hoverProvider", true},
        {"codeActionProvider",
         json::Object{{"codeActionKinds", json::Array{"quickfix"}}}}};
    Editor.send(
        response(Received.Id,
                 json::Object{{"capabilities", std::move(Capabilities)},
                              {"serverInfo",
                               json::Object{{"name", ServerName},
                                            {"version", SMEMLINT_VERSION}}}}));
    return Error::success();
  }

  Error watchFiles(const Message &) {
    if (!std::exchange(Client.WatchesFiles, false))
      return Error::success();
    json::Array Watchers;
    for (StringRef Glob :
         {"**/*.{cu,cuh,h,hpp,c,cpp,cc}", "**/.smemlint.{yaml,yml}",
          "**/compile_commands.json"})
      Watchers.push_back(json::Object{{"globPattern", Glob}});
    json::Object Registration{
        {"id", ServerName},
        {"method", "workspace/didChangeWatchedFiles"},
        {"registerOptions", json::Object{{"watchers", std::move(Watchers)}}}};
    Editor.send(request(
        ServerName, "client/registerCapability",
        json::Object{{"registrations", json::Array{std::move(Registration)}}}));
    return Error::success();
  }

  Error shutDown(const Message &Received) {
    IsShutDown = true;
    while (!Files.files().Uris.empty())
      forget(std::string(Files.files().Uris.begin()->first));
    Editor.send(response(Received.Id, nullptr));
    return Error::success();
  }

  Error didOpen(const Message &Received) {
    const json::Value *Text = findField(Received.Params, "textDocument.text");
    if (!Text || !Text->getAsString())
      return failure("'textDocument.text' must be a string");
    Expected<std::string> Path = documentOf(Received);
    if (Path && !Path->empty())
      setText(*Path, Received, Text->getAsString()->str());
    return Path.takeError();
  }

  Error didChange(const Message &Received) {
    Expected<std::string> Path = documentOf(Received);
    if (!Path || Path->empty())
      return Path.takeError();
    if (!Files.find(*Path))
      return failure("'" + *Path + "' is not open");
    std::string Text = Files.files().Texts.at(*Path);
    for (const json::Value &Change : arrayAt(Received.Params, "contentChanges"))
      if (Error Failed = applyChange(Text, Change, Client.Units))
        return Failed;
    setText(*Path, Received, std::move(Text));
    return Error::success();
  }

  void setText(const std::string &Path, const Message &Received,
               std::string Text) {
    dropRequestsOn(Path);
    Files.setText(
        Path, stringAt(Received.Params, "textDocument.uri"),
        integerAt(Received.Params, "textDocument.version").value_or(0),
        std::move(Text));
  }

  Error didSave(const Message &Received) {
    Expected<std::string> Path = documentOf(Received);
    if (!Path)
      return Path.takeError();
    Files.changedOnDisk(*Path);
    Files.refresh(*Path);
    return Error::success();
  }

  Error didClose(const Message &Received) {
    Expected<std::string> Path = documentOf(Received);
    if (!Path || !Files.find(*Path))
      return Path.takeError();
    Editor.send(notification("textDocument/publishDiagnostics",
                             json::Object{{"uri", Files.files().Uris.at(*Path)},
                                          {"diagnostics", json::Array()}}));
    forget(*Path);
    return Error::success();
  }

  void forget(const std::string &Path) {
    dropRequestsOn(Path);
    Files.close(Path);
  }

  Error didChangeFiles(const Message &Received) {
    for (const json::Value &Change : arrayAt(Received.Params, "changes"))
      Files.changedOnDisk(resolveUri(stringAt(Change, "uri")));
    return Error::success();
  }

  void publish(const std::string &Path) {
    const Document &Doc = *Files.find(Path);
    Presenter View(Path, Doc.Latest, Files.files(), Client);
    Editor.send(
        notification("textDocument/publishDiagnostics",
                     json::Object{{"uri", Files.files().Uris.at(Path)},
                                  {"version", Doc.Version},
                                  {"diagnostics", View.diagnostics()}}));
  }

  Error hover(const Message &Received) {
    Expected<Position> Place = positionAt(Received.Params, "position");
    if (!Place)
      return Place.takeError();
    return ask(Received, {*Place, *Place}, /*IsHover=*/true);
  }

  Error codeAction(const Message &Received) {
    Expected<Range> Span = rangeAt(Received.Params, "range");
    if (!Span)
      return Span.takeError();
    ArrayRef<json::Value> Kinds = arrayAt(Received.Params, "context.only");
    if (Kinds.empty() || is_contained(Kinds, "quickfix"))
      return ask(Received, *Span, /*IsHover=*/false);
    Editor.send(response(Received.Id, json::Array()));
    return Error::success();
  }

  Error ask(const Message &Received, Range Where, bool IsHover) {
    Expected<std::string> Path = documentOf(Received);
    if (Path)
      Waiting.push_back({Received.Id, *Path, Where, IsHover});
    return Path.takeError();
  }

  bool tryAnswer(const PendingRequest &Asked) {
    const Document *Doc = Files.find(Asked.Path);
    json::Value Answer = nullptr;
    if (Doc) {
      Stage Reached = Doc->Latest.Reached;
      if (Reached < Stage::Findings)
        return false;
      Presenter View(Asked.Path, Doc->Latest, Files.files(), Client);
      if (!Asked.IsHover && View.hasFindingOn(Asked.Where)) {
        if (!View.areRepairsCurrent())
          Files.refresh(Asked.Path);
        if (Doc->Latest.Reached < Stage::Repairs)
          return false;
      }
      Answer = Asked.IsHover ? View.hover(Asked.Where.Start)
                             : View.quickFixes(Asked.Where);
    }
    Editor.send(response(Asked.Id, std::move(Answer)));
    return true;
  }

  void dropRequests(function_ref<bool(const PendingRequest &)> IsObsolete,
                    ErrorCode Code, StringRef Why) {
    for (const PendingRequest &Each : make_filter_range(Waiting, IsObsolete))
      Editor.send(errorResponse(Each.Id, Code, Why));
    erase_if(Waiting, IsObsolete);
  }

  void dropRequestsOn(const std::string &Path) {
    dropRequests([&](const PendingRequest &Each) { return Each.Path == Path; },
                 ErrorCode::ContentModified, "the document has changed");
  }

  Error cancelRequest(const Message &Received) {
    const json::Value *Id = findField(Received.Params, "id");
    if (!Id)
      return failure("'id' is missing");
    dropRequests([&](const PendingRequest &Each) { return Each.Id == *Id; },
                 ErrorCode::RequestCancelled, "the request was cancelled");
    return Error::success();
  }

  Channel &Editor;
  Workspace Files;
  ClientTraits Client;
  std::vector<PendingRequest> Waiting;
  bool IsInitialized = false, IsShutDown = false, IsExiting = false;
};

} // namespace

bool serve(Channel &Editor, LintOptions Options) {
  return Server(Editor, std::move(Options)).run();
}

} // namespace smemlint::lsp
