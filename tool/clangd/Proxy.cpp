#include "tool/clangd/Proxy.h"
#include "tool/base/Json.h"
#include "tool/lsp/Positions.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint::lsp {
namespace {

constexpr StringLiteral Hover = "textDocument/hover",
                        CodeAction = "textDocument/codeAction",
                        Publish = "textDocument/publishDiagnostics";
/// The protocol's MessageType.
constexpr int WarningMessage = 2;
/// How long an answer of clangd waits for smemlint's. A quick fix is worth more
/// where the user is looking at a finding.
constexpr std::chrono::seconds AnswerTimeout(1), FixTimeout(30);
constexpr std::chrono::seconds ShutdownTimeout(2);

/// A request that both servers answer.
struct JointRequest {
  json::Value Id;
  /// Its id for smemlint.
  int64_t LintId;
  bool IsHover;
  Clock::time_point Deadline;
  std::optional<Message> FromClangd;
  std::optional<json::Value> FromLint;
};

/// An editor replaces a file's diagnostics whole, so each server's last are
/// kept.
struct FileDiagnostics {
  json::Array FromClangd, FromLint;
};

json::Value mergeHovers(json::Value FromClangd, json::Value FromLint) {
  StringRef First = stringAt(FromClangd, "contents.value");
  if (First.empty())
    return FromLint;
  bool IsMarkdown = stringAt(FromClangd, "contents.kind") == "markdown";
  std::string Text = (First.rtrim() + (IsMarkdown ? "\n\n---\n" : "\n\n") +
                      stringAt(FromLint, "contents.value"))
                         .str();
  (*FromClangd.getAsObject()->getObject("contents"))["value"] = std::move(Text);
  return FromClangd;
}

json::Array joinArrays(ArrayRef<json::Value> First, const json::Array &Second) {
  json::Array All(First);
  All.insert(All.end(), Second.begin(), Second.end());
  return All;
}

std::string answerTo(const JointRequest &Asked) {
  json::Value FromLint = Asked.FromLint.value_or(nullptr);
  const json::Value &FromClangd = Asked.FromClangd->Result;
  if (Asked.IsHover && FromLint.getAsObject())
    return response(Asked.Id, mergeHovers(FromClangd, std::move(FromLint)));
  if (!arrayAt(FromLint, "").empty())
    return response(
        Asked.Id, joinArrays(arrayAt(FromClangd, ""), *FromLint.getAsArray()));
  return Asked.FromClangd->Body;
}

class Proxy {
public:
  Proxy(Channel &Editor, ChildServer &Clangd, const LintProgram &Program)
      : Editor(Editor), Clangd(Clangd), Program(Program), Flags(Program) {}

  void run() {
    while (Clangd.isOpen()) {
      Channel::transfer({&Editor, &Clangd, Lint.get()}, nextDeadline());
      while (auto Received = receiveFromServer(Clangd))
        fromClangd(*Received);
      while (auto Received = Lint ? receiveFromServer(*Lint) : std::nullopt)
        fromLint(*Received);
      if (Lint && !Lint->isOpen())
        loseLint("it ended with status " + itostr(Lint->finish()));
      // smemlint must be told what clangd agreed to before it hears the rest.
      while (auto Received =
                 Initialize ? std::nullopt : receiveFromClient(Editor))
        fromEditor(*Received);
      answerJointRequests();
      if (!Editor.isOpen() && !Initialize) {
        Clangd.flush(Clock::now() + ShutdownTimeout);
        Clangd.closeOutput();
      }
    }
    Editor.flush(Clock::now() + ShutdownTimeout);
  }

private:
  void toLint(StringRef Body) {
    if (Lint)
      Lint->send(Body);
  }

  void fromEditor(const Message &Received) {
    if (Received.isResponse() && Received.Id == ServerName)
      return toLint(Received.Body);
    if (std::optional<std::string> Settings = Flags.settingsBefore(Received))
      Clangd.send(*Settings);
    Clangd.send(Received.Body);

    StringRef Method = Received.Method;
    if (Received.isRequest()) {
      if (Method == "initialize" && !IsInitialized)
        Initialize = Received;
      else if (Lint && (Method == Hover || Method == CodeAction))
        askLint(Received);
    } else if (Method == "$/cancelRequest") {
      const json::Value *Id = findField(Received.Params, "id");
      if (JointRequest *Asked = Id ? findJoint(*Id) : nullptr)
        Asked->Deadline = Clock::now();
    } else if (!Received.isResponse() && Method != "exit") {
      toLint(Received.Body);
    }
  }

  void askLint(const Message &Received) {
    bool IsHover = Received.Method == Hover;
    auto Wait =
        !IsHover && isOnFinding(Received.Params) ? FixTimeout : AnswerTimeout;
    Joint.push_back({Received.Id, ++LastLintId, IsHover, Clock::now() + Wait});
    toLint(request(LastLintId, Received.Method, Received.Params));
  }

  bool isOnFinding(const json::Value &Params) {
    auto Lines = expectedToOptional(rangeAt(Params, "range"));
    auto Known =
        Diagnostics.find(pathOfUri(stringAt(Params, "textDocument.uri")));
    return Lines && Known != Diagnostics.end() &&
           any_of(Known->second.FromLint, [&](const json::Value &Each) {
             auto Shown = expectedToOptional(rangeAt(Each, "range"));
             return findField(Each, "code") && Shown &&
                    Shown->Start.Line <= Lines->End.Line &&
                    Lines->Start.Line <= Shown->End.Line;
           });
  }

  JointRequest *findJoint(const json::Value &Id) {
    auto Found =
        find_if(Joint, [&](const JointRequest &Each) { return Each.Id == Id; });
    return Found == Joint.end() ? nullptr : &*Found;
  }

  void fromClangd(const Message &Received) {
    if (Received.Method == Publish)
      return publish(Received, &FileDiagnostics::FromClangd);
    if (Received.isResponse()) {
      JointRequest *Asked = findJoint(Received.Id);
      if (Asked && !Asked->FromClangd) {
        Asked->FromClangd = Received;
        return;
      }
    }
    Editor.send(Received.Body);
    if (Initialize && Received.isResponse() && Received.Id == Initialize->Id) {
      IsInitialized = Received.Result.getAsObject();
      if (IsInitialized)
        startLint(Received.Result);
      Initialize.reset();
    }
  }

  void startLint(const json::Value &Agreed) {
    std::vector<std::string> Command = {Program.Path, "lsp"};
    append_range(Command, Program.Options);
    if (Error Failed = ChildServer::start(Command).moveInto(Lint))
      return loseLint(toString(std::move(Failed)));

    // The first is clangd's extension, which is older than the standard field.
    Encoding Units = Encoding::Utf16;
    for (StringRef Field : {"offsetEncoding", "capabilities.positionEncoding"})
      Units = findEncoding(stringAt(Agreed, Field)).value_or(Units);
    const json::Value *Offered = findField(Initialize->Params, "capabilities");
    json::Object Capabilities;
    if (Offered && Offered->getAsObject())
      Capabilities = *Offered->getAsObject();
    Capabilities["general"] =
        json::Object{{"positionEncodings", json::Array{encodingName(Units)}}};
    toLint(request(++LastLintId, "initialize",
                   json::Object{{"capabilities", std::move(Capabilities)}}));
  }

  void fromLint(const Message &Received) {
    if (Received.Method == Publish)
      return publish(Received, &FileDiagnostics::FromLint);
    if (!Received.isResponse())
      return Editor.send(Received.Body);
    for (JointRequest &Asked : Joint)
      if (Received.Id == Asked.LintId)
        Asked.FromLint = Received.Result;
  }

  void loseLint(const std::string &Why) {
    Lint.reset();
    Editor.send(notification(
        "window/showMessage",
        json::Object{{"type", WarningMessage},
                     {"message", "CUDA shared memory is not being checked, "
                                 "because smemlint stopped: " +
                                     validUtf8(Why)}}));
    for (auto &[Path, Known] : Diagnostics)
      if (!std::exchange(Known.FromLint, {}).empty())
        Editor.send(notification(
            Publish,
            json::Object{{"uri", uriOfPath(Path)},
                         {"diagnostics", json::Array(Known.FromClangd)}}));
  }

  void publish(const Message &Received, json::Array FileDiagnostics::*Side) {
    std::string Path = pathOfUri(stringAt(Received.Params, "uri"));
    if (Path.empty())
      return Editor.send(Received.Body);
    FileDiagnostics &Known = Diagnostics[Path];
    bool HadFindings = !Known.FromLint.empty();
    Known.*Side = json::Array(arrayAt(Received.Params, "diagnostics"));
    if (HadFindings || !Known.FromLint.empty()) {
      json::Object Merged = *Received.Params.getAsObject();
      Merged["diagnostics"] = joinArrays(
          {Known.FromClangd.data(), Known.FromClangd.size()}, Known.FromLint);
      Editor.send(notification(Publish, std::move(Merged)));
    } else if (Side == &FileDiagnostics::FromClangd) {
      Editor.send(Received.Body);
    }
  }

  Clock::time_point nextDeadline() const {
    Clock::time_point Earliest = Clock::time_point::max();
    for (const JointRequest &Asked : Joint)
      if (Asked.FromClangd)
        Earliest = std::min(Earliest, Asked.Deadline);
    return Earliest;
  }

  void answerJointRequests() {
    erase_if(Joint, [&](const JointRequest &Asked) {
      if (!Asked.FromClangd ||
          (Lint && !Asked.FromLint && Clock::now() < Asked.Deadline))
        return false;
      if (!Asked.FromLint)
        toLint(notification("$/cancelRequest",
                            json::Object{{"id", Asked.LintId}}));
      Editor.send(answerTo(Asked));
      return true;
    });
  }

  Channel &Editor;
  ChildServer &Clangd;
  const LintProgram &Program;
  /// Null before the handshake, and once it has died.
  std::unique_ptr<ChildServer> Lint;
  FlagSupplier Flags;
  /// The editor's `initialize`, until clangd has answered it.
  std::optional<Message> Initialize;
  bool IsInitialized = false;
  std::vector<JointRequest> Joint;
  int64_t LastLintId = 0;
  /// By path, since the servers may escape a URI differently.
  std::map<std::string, FileDiagnostics> Diagnostics;
};

} // namespace

void relay(Channel &Editor, ChildServer &Clangd, const LintProgram &Lint) {
  Proxy(Editor, Clangd, Lint).run();
}

} // namespace smemlint::lsp
