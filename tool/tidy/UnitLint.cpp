#include "tool/tidy/UnitLint.h"
#include "engine/clang/parse/Toolkit.h"
#include "tool/base/Failure.h"
#include "tool/base/Paths.h"
#include "tool/output/Formats.h"
#include "tool/pipeline/Linter.h"

using namespace llvm;

namespace smemlint {
namespace {

LintOptions optionsFor(const std::string &File, const CompilerFlags &Flags,
                       ArrayRef<const Check *> Demanded) {
  LintOptions Options;
  Options.Inputs.Paths = {File};
  if (Flags.Toolkit == "none" || !findToolkit(Flags.Toolkit).empty())
    Options.Inputs.Toolkit = Flags.Toolkit;
  Options.Overrides.Compiler.Flags = Flags.Flags;
  for (const Check *One : Demanded)
    Options.Overrides.Switches[One] = true;
  if (std::string Folder = defaultCacheFolder(); !Folder.empty())
    Options.Work.CacheFolder = joinPath(workingDirectory(), Folder);
  return Options;
}

bool hasGaps(const Report &Whole) {
  return !Whole.Warnings.empty() ||
         any_of(
             Whole.Files,
             [](const FileReport &File) { return !File.Problems.empty(); }) ||
         any_of(Whole.Kernels, [](const KernelCoverage &Kernel) {
           return Kernel.Extent != Coverage::Full;
         });
}

} // namespace

Expected<std::vector<Finding>> lintUnit(const std::string &File,
                                        CompilerFlags Flags,
                                        ArrayRef<const Check *> Demanded) {
  Linter Run(optionsFor(File, Flags, Demanded));
  Expected<Project> Whole = Run.load();
  if (!Whole)
    return Whole.takeError();
  // clang-tidy reads a file for one architecture, and a project may name more.
  Flags.dropUnknownArchs();
  for (SourceUnit &Unit : Whole->Units)
    if (Unit.Request.Archs.empty()) {
      Unit.Request.Archs = Flags.Archs;
      Unit.Request.VirtualArchs = Flags.VirtualArchs;
    }

  Expected<Report> Result = Run.run(*Whole);
  if (!Result)
    return Result.takeError();
  for (const FileReport &Each : Result->Files)
    if (!Each.Failure.empty())
      return failure(Each.Failure);
  if (hasGaps(*Result))
    renderSummary(*Result, {workingDirectory(), Run.sources()}, errs(),
                  /*Verbose=*/false);
  return std::move(Result->Findings);
}

} // namespace smemlint
