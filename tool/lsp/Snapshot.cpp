#include "tool/lsp/Snapshot.h"
#include "tool/base/Digest.h"
#include "tool/lsp/Companions.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace smemlint::lsp {
namespace {

class Examiner {
public:
  Examiner(const std::string &File,
           function_ref<void(const Snapshot &)> Deliver)
      : File(File), Deliver(Deliver) {}

  void reach(Stage Reached) {
    Taken.Reached = Reached;
    Deliver(Taken);
  }

  Error examine(LintOptions Options, const SourceFiles::Overlay &Unsaved) {
    SourceFiles Sources(Unsaved);
    std::vector<std::string> &Paths = Options.Inputs.Paths;
    Paths = Taken.Companions;
    erase_if(Paths, [](StringRef Path) { return !sys::fs::exists(Path); });
    if (Paths.empty() && !holdsCuda(File, Sources))
      return Error::success();
    Paths.push_back(File);

    Linter Run(Options, Unsaved);
    Expected<Project> Whole = Run.load();
    if (!Whole)
      return Whole.takeError();
    for (const SourceUnit &Unit : Whole->Units)
      append_range(Taken.Reads, Unit.Reads);
    Engine Work(Options.Work);
    auto Units = Work.parse(*Whole, Unsaved);
    if (!Units)
      return Units.takeError();
    Expected<Report> Result = Work.analyze(*Units);
    if (!Result)
      return Result.takeError();
    if (Error Failed = Run.filter(*Whole, *Result))
      return Failed;
    erase_if(Result->Findings,
             [&](const Finding &Found) { return !placeIn(File, Found); });
    Taken.Result = *Result;
    Taken.Files = Result->Files;
    Taken.Warnings = Result->Warnings;
    return Error::success();
  }

  Snapshot Taken;

private:
  const std::string &File;
  function_ref<void(const Snapshot &)> Deliver;
};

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
                   std::optional<std::vector<std::string>> Companions,
                   const LintOptions &Options,
                   const SourceFiles::Overlay &Unsaved,
                   function_ref<void(const Snapshot &)> Deliver) {
  Examiner Work(File, Deliver);
  Work.Taken.Companions = Companions ? std::move(*Companions)
                                     : findCompanions(File, Options, Unsaved);
  Work.reach(Stage::Companions);
  if (Error Failed = Work.examine(Options, Unsaved))
    Work.Taken.Files = {{File, toString(std::move(Failed))}};
  Work.reach(Stage::Findings);
}

} // namespace smemlint::lsp
