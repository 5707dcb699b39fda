#include "tool/lsp/Standby.h"
#include "engine/clang/parse/PaddedText.h"
#include "engine/ir/Serialize.h"
#include "tool/base/FileStamps.h"
#include "tool/base/Watchdog.h"
#include "tool/project/ParsedUnit.h"
#include <csignal>
#include <unistd.h>

using namespace llvm;

namespace smemlint::lsp {
namespace {

/// Empty if the other side hangs up first.
std::string awaitMessage(Channel &Line) {
  for (;;) {
    if (auto Bytes = expectedToOptional(Line.receive()).value_or(std::nullopt))
      return std::move(*Bytes);
    if (!Line.isOpen())
      return "";
    Channel::transfer(&Line);
  }
}

/// The standby's process, and the copies of it that finish a parse.
class PausedParser {
public:
  PausedParser(const Switchboard &Lines, StringRef File, WorkerLimits Limits)
      : Lines(Lines), File(File), Limits(Limits) {}

  void run() {
    makeRoomOnStack();
    // The system then reaps the copies.
    std::signal(SIGCHLD, SIG_IGN);
    takeCall();
    const SourceUnit First = Asked;
    Guard.emplace(Limits, -1);
    Pause Stop = {File, [&](auto Read, auto Replace) {
                    Guard.reset();
                    serve(First, Read, Replace);
                    Guard.emplace(Limits, Peer);
                  }};
    auto Result = expectedToOptional(smemlint::parse(First.Request, &Stop));
    if (!IsCopy) {
      // No pause came. To stay and refuse keeps the server from trying again.
      Guard.reset();
      for (;;)
        takeCall();
    }
    if (Result) {
      Caller->send(ir::serialize(pack(std::move(*Result))));
      Caller->flush();
    }
  }

private:
  /// Hangs up on the present caller, and waits for one who has a request.
  void takeCall() {
    do {
      Caller.reset();
      Peer = Lines.answer();
      if (Peer < 0)
        _exit(0);
      Caller.emplace(Peer, dup(Peer));
    } while (errorToBool(
        ir::deserialize<SourceUnit>(awaitMessage(*Caller)).moveInto(Asked)));
  }

  std::string allButTheFile(SourceUnit Source) const {
    Source.Request.Overlay.erase(File);
    return ir::serialize(Source);
  }

  /// Returns only in a copy. Exits once the parse so far is out of date.
  void serve(const SourceUnit &First, ArrayRef<std::string> Read,
             Pause::Replacer Replace) {
    for (const std::string &Path : Read)
      if (!First.Request.Overlay.count(Path))
        Stamps.note(Path);
    const std::string Setting = allButTheFile(First);
    for (;; takeCall()) {
      if (Asked.Request.Path != First.Request.Path)
        continue;
      if (allButTheFile(Asked) != Setting || !Stamps.areCurrent() ||
          !Replace(Asked.Request.Overlay[File]))
        _exit(0);
      auto Copy = expectedToOptional(ChildProcess::fork({}));
      IsCopy = Copy && Copy->isChild();
      if (IsCopy)
        return;
    }
  }

  const Switchboard &Lines;
  const std::string File;
  const WorkerLimits Limits;
  FileStamps Stamps;
  std::optional<Watchdog> Guard;
  /// The present call.
  int Peer = -1;
  std::optional<Channel> Caller;
  SourceUnit Asked;
  bool IsCopy = false;
};

} // namespace

void Standby::prepareFor(const std::string &Path, const std::string &Text) {
  StringRef NewHead = headOf(Text);
  if (Path == File && NewHead == Head && Lines->hasListener())
    return;
  dismiss();
  if (NewHead.empty())
    return;
  File = Path;
  Head = NewHead;
  Switchboard &Fresh = Lines.emplace();
  consumeError(Process.start([&](Channel &) {
    Fresh.becomeListener();
    PausedParser(Fresh, File, Limits).run();
  }));
  Fresh.becomeCaller();
}

void Standby::dismiss() {
  Process.cancel();
  Lines.reset();
  File.clear();
}

std::optional<std::string> Standby::parse(const SourceUnit &Source) const {
  int Socket = Lines && is_contained(Source.Reads, File) ? Lines->call() : -1;
  if (Socket < 0)
    return std::nullopt;
  Channel Line(Socket, dup(Socket));
  Line.send(ir::serialize(Source));
  std::string Answer = awaitMessage(Line);
  return Answer.empty() ? std::nullopt : std::optional(std::move(Answer));
}

} // namespace smemlint::lsp
