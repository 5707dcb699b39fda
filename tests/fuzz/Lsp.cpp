#include "tests/fuzz/Fuzzer.h"
#include "tool/lsp/Positions.h"
#include <climits>
#include <unistd.h>

void smemlint::fuzz(llvm::StringRef Input) {
  using namespace lsp;
  int Pipe[2];
  if (Input.size() > PIPE_BUF || pipe(Pipe) != 0)
    return;
  std::ignore = write(Pipe[1], Input.data(), Input.size());
  close(Pipe[1]);

  Channel Editor(Pipe[0], -1);
  while (Editor.isOpen())
    Channel::transfer({&Editor});
  std::string Text = "caf\xC3\xA9\r\n\xF0\x9F\x98\x80\xFF\n";
  while (std::optional<Message> Next = receiveFromClient(Editor)) {
    uriOfPath(pathOfUri(stringAt(Next->Params, "textDocument.uri")));
    for (const json::Value &Change : arrayAt(Next->Params, "contentChanges"))
      for (Encoding Units : {Encoding::Utf8, Encoding::Utf16, Encoding::Utf32})
        llvm::consumeError(applyChange(Text, Change, Units));
  }
}
