#include "tool/base/Json.h"
#include "tool/base/Paths.h"
#include "tool/cli/Commands.h"
#include "tool/cli/LintArguments.h"
#include "tool/project/ClangCommand.h"

using namespace llvm;

namespace smemlint {
namespace {

constexpr StringLiteral Usage =
    R"(Usage: smemlint clang-commands [OPTIONS] [PATH...] [-- COMPILER FLAGS]

Prints a compile_commands.json with which clang-tidy and clangd can read CUDA
files that are written for nvcc.
)";

/// The units, and each header that was named, with the flags of its includer.
std::vector<ParseRequest> requestsFor(const Project &Whole,
                                      ArrayRef<std::string> Paths) {
  std::set<std::string> Headers;
  for (const std::string &Path : Paths)
    Headers.insert(resolvePath(workingDirectory(), Path));
  for (const SourceUnit &Unit : Whole.Units)
    Headers.erase(Unit.Request.Path);

  std::vector<ParseRequest> Requests;
  for (const SourceUnit &Unit : Whole.Units) {
    if (Unit.HasOtherCompiler)
      continue;
    Requests.push_back(Unit.Request);
    for (const std::string &File : Unit.Reads)
      if (Headers.erase(File))
        Requests.emplace_back(Unit.Request).Path = File;
  }
  return Requests;
}

} // namespace

Expected<ExitCode> runClangCommands(Arguments Words) {
  std::optional<LintOptions> Options;
  if (Error Failed = parseLintArguments(Words, {}, Usage).moveInto(Options))
    return Failed;
  if (!Options)
    return ExitCode::Clean;
  Linter Run(*Options);
  Expected<Project> Whole = Run.load();
  if (!Whole)
    return Whole.takeError();
  if (!Options->ChangedSince.empty()) {
    auto Affected = Run.parse(*Whole);
    if (!Affected)
      return Affected.takeError();
    Whole->Units.clear();
    for (const ParsedUnit &Unit : *Affected)
      if (!Unit.Source.Reads.empty())
        Whole->Units.push_back(Unit.Source);
  }
  Expected<std::string> Headers =
      exportBuiltinHeaders(Options->Work.CacheFolder);
  if (!Headers)
    return Headers.takeError();

  json::Array Entries;
  for (const ParseRequest &Request :
       requestsFor(*Whole, Options->Inputs.Paths)) {
    auto Command = clangCommand(Request, *Headers);
    if (!Command)
      return Command.takeError();
    Entries.push_back(json::Object{
        {"directory", validUtf8(Request.WorkingDirectory)},
        {"file", validUtf8(Request.Path)},
        {"arguments", json::Array(map_range(*Command, validUtf8))}});
  }
  outs() << printJson(std::move(Entries));
  return ExitCode::Clean;
}

} // namespace smemlint
