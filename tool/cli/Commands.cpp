#include "tool/cli/Commands.h"
#include "tool/output/Glyphs.h"
#include "llvm/Support/raw_ostream.h"
#include <csignal>

using namespace llvm;

namespace smemlint {
namespace {

struct Command {
  StringLiteral Name, Synopsis;
  Expected<ExitCode> (*Run)(Arguments);
};

constexpr Command Commands[] = {
    {"explain", "[CHECK]", runExplain},
    {"report", "[--html] [OPTIONS] [PATH...]", runReport},
    {"verify", "[--emit DIR] [OPTIONS] [PATH...]", runVerify},
    {"lsp", "[OPTIONS]", runServe},
    {"clang-commands", "[OPTIONS] [PATH...]", runClangCommands}};

std::string usage() {
  std::string Text =
      "Usage: smemlint [OPTIONS] [PATH...] [-- COMPILER FLAGS]\n";
  for (const Command &Each : Commands)
    Text += ("       smemlint " + Each.Name + " " + Each.Synopsis + "\n").str();
  return Text + R"(
Finds shared-memory bugs in CUDA code, and gives a launch that shows each.
A PATH is a file, or a folder to search; the default is the current folder.

Exit code: 0 for no findings, 1 for findings, 2 for bad usage, a file that
could not be analysed, or a run that analysed none of its kernels.
)";
}

Expected<ExitCode> dispatch(Arguments Words) {
  for (const Command &Each : Commands)
    if (!Words.empty() && Words.front() == Each.Name)
      return Each.Run(Words.drop_front());
  return runLint(Words, usage());
}

} // namespace

ExitCode runCommandLine(Arguments Words) {
  // A write past `ulimit -f` then fails like any other, and kills nothing.
  std::signal(SIGXFSZ, SIG_IGN);
  Expected<ExitCode> Result = dispatch(Words);
  outs().flush();
  std::string Problem = toString(Result.takeError());
  if (Problem.empty() && outs().has_error())
    Problem = "cannot write the output: " + outs().error().message();
  if (!Problem.empty())
    errs() << "smemlint: error: " << printable(Problem) << '\n';
  // A stream that ends with an error still set aborts the program.
  outs().clear_error();
  errs().clear_error();
  return Problem.empty() ? *Result : ExitCode::Trouble;
}

} // namespace smemlint
