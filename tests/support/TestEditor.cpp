#include "tests/support/TestEditor.h"
#include "tool/base/Json.h"
#include "tool/base/Paths.h"
#include <csignal>
#include <fstream>

using namespace llvm;

namespace smemlint::lsp {

/// Long enough for a busy machine with an empty cache.
constexpr std::chrono::seconds LongestWait(90);

std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  EXPECT_TRUE(Text.contains(Old)) << Old.str();
  return (Text.split(Old).first + New + Text.split(Old).second).str();
}

std::string printed(const json::Value &Root) {
  std::string Text;
  raw_string_ostream(Text) << Root;
  return Text;
}

TestEditor::TestEditor(const TestProject &Project,
                       std::vector<std::string> Command)
    : Project(Project) {
  std::signal(SIGPIPE, SIG_IGN);
  Command.insert(Command.begin(),
                 {"/usr/bin/env", "-C", Project.root(),
                  "SMEMLINT_CACHE_DIR=" + Project.CacheFolder});
  Server = cantFail(ChildServer::start(Command));
}

/// A cancelled job is listed as a child until the next one starts.
static bool hasEnded(pid_t Process) {
  std::string Status;
  std::getline(std::ifstream("/proc/" + std::to_string(Process) + "/stat"),
               Status);
  return Status.empty() || StringRef(Status).contains(") Z ");
}

std::vector<pid_t> TestEditor::awaitChildren(size_t Count) {
  std::string Id = std::to_string(Server->process());
  std::string ListPath = "/proc/" + Id + "/task/" + Id + "/children";
  for (auto Deadline = Clock::now() + LongestWait; Clock::now() < Deadline;) {
    std::ifstream List(ListPath);
    std::vector<pid_t> Children(std::istream_iterator<pid_t>(List), {});
    erase_if(Children, hasEnded);
    if (Children.size() == Count)
      return Children;
    Channel::transfer(Server.get(),
                      Clock::now() + std::chrono::milliseconds(5));
  }
  ADD_FAILURE() << "the server never had " << Count << " children";
  return {};
}

json::Value
TestEditor::await(function_ref<bool(const json::Value &)> IsWanted) {
  for (auto Deadline = Clock::now() + LongestWait;;) {
    while (std::optional<Message> Received = receiveFromServer(*Server))
      Inbox.push_back(cantFail(parseJson(Received->Body)));
    if (auto Found = find_if(Inbox, IsWanted); Found != Inbox.end()) {
      json::Value Wanted = std::move(*Found);
      Inbox.erase(Found);
      return Wanted;
    }
    if (!Server->isOpen() || Clock::now() > Deadline)
      break;
    Channel::transfer(Server.get(), Deadline);
  }
  ADD_FAILURE() << "a message never came; these did:\n"
                << printJson(json::Array(Inbox));
  return nullptr;
}

int64_t TestEditor::ask(StringRef Method, json::Value Params) {
  Server->send(request(++LastId, Method, std::move(Params)));
  return LastId;
}

json::Value TestEditor::awaitAnswer(const json::Value &Id) {
  return await([&](const json::Value &Each) {
    return !findField(Each, "method") && *findField(Each, "id") == Id;
  });
}

json::Value TestEditor::awaitMethod(StringRef Method) {
  return await([&](const json::Value &Each) {
    return stringAt(Each, "method") == Method;
  });
}

json::Value TestEditor::call(StringRef Method, json::Value Params) {
  return awaitAnswer(ask(Method, std::move(Params)));
}

json::Value TestEditor::initialize(StringRef Capabilities) {
  json::Value Answer =
      call("initialize",
           json::Object{{"rootUri", uriOfPath(Project.root())},
                        {"capabilities", cantFail(parseJson(Capabilities))}});
  Server->send(notification("initialized", json::Object()));
  const json::Value *Offered = findField(Answer, "result.capabilities");
  Units = findEncoding(stringAt(Answer, "result.capabilities.positionEncoding"))
              .value_or(Encoding::Utf16);
  return Offered ? *Offered : nullptr;
}

int TestEditor::shutDown() {
  call("shutdown", nullptr);
  Server->send(notification("exit", nullptr));
  return Server->finish();
}

std::string TestEditor::uri(StringRef Name) const {
  return uriOfPath(Project.path(Name));
}

json::Object
TestEditor::about(StringRef Name,
                  std::initializer_list<json::Object::KV> More) const {
  json::Object Params(More);
  Params["textDocument"] =
      json::Object{{"uri", uri(Name)}, {"version", Version}};
  return Params;
}

void TestEditor::open(StringRef Name, StringRef Text) {
  Texts[Name.str()] = Text;
  json::Object Item{{"uri", uri(Name)},
                    {"languageId", "cuda-cpp"},
                    {"version", ++Version},
                    {"text", Text}};
  Server->send(notification("textDocument/didOpen",
                            json::Object{{"textDocument", std::move(Item)}}));
}

void TestEditor::replace(StringRef Name, Range Span, StringRef Text) {
  json::Value Change = json::Object{{"range", Span}, {"text", Text}};
  cantFail(applyChange(Texts[Name.str()], Change, Units));
  ++Version;
  Server->send(notification(
      "textDocument/didChange",
      about(Name, {{"contentChanges", json::Array{std::move(Change)}}})));
}

void TestEditor::save(StringRef Name) {
  Project.write(Name, text(Name));
  Server->send(notification("textDocument/didSave", about(Name)));
}

std::vector<json::Value>
TestEditor::awaitCodes(StringRef Name, std::vector<std::string> Codes) {
  auto IsForFile = [&](const json::Value &Each) {
    return pathOfUri(stringAt(Each, "params.uri")) == Project.path(Name);
  };
  json::Value Published = await([&](const json::Value &Each) {
    return IsForFile(Each) &&
           equal(arrayAt(Each, "params.diagnostics"), Codes,
                 [](const json::Value &Shown, StringRef Code) {
                   return stringAt(Shown, "code") == Code;
                 });
  });
  // What came before must not satisfy a later wait.
  erase_if(Inbox, IsForFile);
  return arrayAt(Published, "params.diagnostics");
}

std::string TestEditor::hover(StringRef Name, Position Place) {
  return stringAt(
             call("textDocument/hover", about(Name, {{"position", Place}})),
             "result.contents.value")
      .str();
}

std::vector<json::Value> TestEditor::actions(StringRef Name, size_t Line) {
  json::Object Context{{"diagnostics", json::Array()}};
  return arrayAt(call("textDocument/codeAction",
                      about(Name, {{"range", Range{{Line, 0}, {Line, 0}}},
                                   {"context", std::move(Context)}})),
                 "result");
}

void TestEditor::apply(const json::Value &Action) {
  const json::Value *Changes = findField(Action, "edit.changes");
  ASSERT_TRUE(Changes) << printed(Action);
  for (const auto &[Uri, Edits] : *Changes->getAsObject()) {
    std::string Name = relativePath(Project.root(), pathOfUri(Uri));
    ASSERT_TRUE(Texts.count(Name)) << Name;
    // Each range is of the text before any of the edits.
    std::vector<json::Value> Sorted = arrayAt(Edits, "");
    stable_sort(Sorted, [](const json::Value &A, const json::Value &B) {
      return cantFail(rangeAt(A, "range")).Start <
             cantFail(rangeAt(B, "range")).Start;
    });
    for (const json::Value &Each : reverse(Sorted))
      replace(Name, cantFail(rangeAt(Each, "range")),
              stringAt(Each, "newText"));
  }
}

} // namespace smemlint::lsp
