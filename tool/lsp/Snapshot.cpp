#include "tool/lsp/Snapshot.h"
#include "tool/base/Digest.h"
#include "tool/lsp/RelatedUnits.h"

using namespace llvm;

namespace smemlint::lsp {
namespace {

/// The file and those of its related units that still exist; empty if there is
/// nothing to analyse.
std::vector<std::string> pathsFor(const std::string &File,
                                  std::vector<std::string> RelatedUnits,
                                  const SourceFiles::Overlay &Unsaved) {
  SourceFiles Sources(Unsaved);
  erase_if(RelatedUnits, [&](StringRef Path) { return !Sources.text(Path); });
  if (!RelatedUnits.empty() || holdsCuda(File, Sources))
    RelatedUnits.push_back(File);
  return RelatedUnits;
}

/// Fills in \p Taken, and delivers it once the findings are in.
Error examine(const std::string &File, Linter &Run, Snapshot &Taken,
              function_ref<void(const Snapshot &)> Deliver) {
  Expected<Project> Whole = Run.load();
  if (!Whole)
    return Whole.takeError();
  for (const SourceUnit &Unit : Whole->Units)
    append_range(Taken.Reads, Unit.Reads);
  Expected<Report> Repaired = Run.run(*Whole, [&](Report &Early) {
    erase_if(Early.Findings,
             [&](const Finding &Found) { return !placeIn(File, Found); });
    Taken.Reached = Stage::Findings;
    Taken.Result = Early;
    Taken.Files = Early.Files;
    Taken.Warnings = Early.Warnings;
    Deliver(Taken);
  });
  if (!Repaired)
    return Repaired.takeError();
  Taken.Result.Findings = std::move(Repaired->Findings);
  for (const Finding &Found : Taken.Result.Findings)
    for (const Edit &Each : Found.Repair.value_or(Fix()).Edits)
      Taken.Edited.push_back(
          {Each.Where.File,
           digest(Run.sources().text(Each.Where.File).value_or(""))});
  return Error::success();
}

} // namespace

const SourceSpan *placeIn(StringRef File, const Finding &Found) {
  if (Found.Where.File == File)
    return &Found.Where;
  const Note *Best = nullptr;
  for (const Note &Each : Found.Notes) {
    if (Each.Where.File != File)
      continue;
    if (Each.Why == Role::Call || Each.Why == Role::Launch)
      return &Each.Where;
    Best = Best ? Best : &Each;
  }
  return Best ? &Best->Where : nullptr;
}

void takeSnapshots(const std::string &File,
                   std::optional<std::vector<std::string>> RelatedUnits,
                   LintOptions Options, const SourceFiles::Overlay &Unsaved,
                   function_ref<void(const Snapshot &)> Deliver) {
  Snapshot Taken = {Stage::RelatedUnits,
                    RelatedUnits ? std::move(*RelatedUnits)
                                 : findRelatedUnits(File, Options, Unsaved)};
  Deliver(Taken);
  Options.Inputs.Paths = pathsFor(File, Taken.RelatedUnits, Unsaved);
  if (!Options.Inputs.Paths.empty()) {
    Linter Run(std::move(Options), Unsaved);
    if (Error Failed = examine(File, Run, Taken, Deliver))
      Taken.Files = {{File, toString(std::move(Failed))}};
  }
  Taken.Reached = Stage::Repairs;
  Deliver(Taken);
}

} // namespace smemlint::lsp
