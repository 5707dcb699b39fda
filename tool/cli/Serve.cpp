#include "tool/base/Failure.h"
#include "tool/cli/Commands.h"
#include "tool/cli/LintArguments.h"
#include "tool/lsp/Server.h"
#include <unistd.h>

using namespace llvm;

namespace smemlint {

constexpr StringLiteral Usage =
    R"(Usage: smemlint lsp [OPTIONS] [-- COMPILER FLAGS]

Runs a language server on standard input and output.
)";

Expected<ExitCode> runServe(Arguments Words) {
  bool UsesStandardStreams = true;
  std::string EditorProcess;
  const Option Own[] = {
      switchOption("--stdio", "Accepted, since some editors add it",
                   UsesStandardStreams),
      textOption("--clientProcessId", "PID",
                 "Accepted too; the server ends when its input does",
                 EditorProcess)};
  std::optional<LintOptions> Options;
  if (Error Failed = parseLintArguments(Words, Own, Usage).moveInto(Options))
    return Failed;
  if (!Options)
    return ExitCode::Clean;
  if (!Options->Inputs.Paths.empty() || !Options->ChangedSince.empty())
    return failure("'lsp' analyses the files that the editor opens, so it "
                   "takes no paths and no --changed-since");

  Options->Work.Progress = nullptr;
  // Precompiled headers must outlast an analysis, or each edit pays for them.
  std::optional<TemporaryFolder> Scratch;
  if (Options->Work.CacheFolder.empty())
    Options->Work.CacheFolder = Scratch.emplace().path();
  std::signal(SIGPIPE, SIG_IGN);
  lsp::Channel Editor(dup(STDIN_FILENO), dup(STDOUT_FILENO));
  // The protocol asks for exit code 1 if the editor left without a shutdown.
  return lsp::serve(Editor, std::move(*Options)) ? ExitCode::Clean
                                                 : ExitCode::Findings;
}

} // namespace smemlint
