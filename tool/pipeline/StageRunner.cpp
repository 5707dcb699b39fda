#include "tool/pipeline/StageRunner.h"
#include "checks/Checks.h"
#include "engine/ir/Serialize.h"
#include "engine/verdict/Merging.h"
#include "tool/base/Digest.h"
#include "tool/base/Failure.h"
#include "tool/pipeline/ParseCache.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace smemlint {
namespace {

template <typename T> Expected<T> decode(Expected<std::string> Bytes) {
  return Bytes ? ir::deserialize<T>(*Bytes) : Bytes.takeError();
}

/// The units that are analysed together.
struct ProgramRun {
  std::vector<const ParsedUnit *> Units;
  AnalysisOptions Options;
  std::string Key;
  size_t SizeBytes = 0;
  AnalysisResult Result;
  std::string Failure;
};

ProgramRun describe(std::vector<const ParsedUnit *> Units) {
  ProgramRun Described = {std::move(Units)};
  AnalysisOptions &Options = Described.Options;
  Options = optionsFor(Described.Units);
  for (const ParsedUnit *Unit : Described.Units) {
    Described.Key += digest(Unit->Packed.Bytes);
    Described.SizeBytes += Unit->Packed.Bytes.size();
    Options.Advises |= Unit->Source.WantsAdvice;
  }
  Described.Key = "program" + ir::serialize(Options) + Described.Key;
  return Described;
}

Expected<std::string> analyzeProgram(const ProgramRun &Whole) {
  std::vector<ir::Unit> Units(Whole.Units.size());
  for (auto [Unit, Parsed] : zip(Units, Whole.Units))
    if (Error Failed =
            ir::deserialize<ir::Unit>(Parsed->Packed.Bytes).moveInto(Unit))
      return Failed;
  return ir::serialize(
      analyze(to_vector_of<const ir::Unit *>(make_pointer_range(Units)),
              allChecks(), Whole.Options));
}

Report merge(ArrayRef<ParsedUnit> Units, ArrayRef<ProgramRun> Programs) {
  Report Merged;
  for (const ParsedUnit &Unit : Units)
    Merged.Files.push_back({Unit.Source.Request.Path, Unit.Failure,
                            Unit.Packed.Problems,
                            Unit.Source.Request.Toolkit.empty()});
  for (const ProgramRun &Each : Programs) {
    append_range(Merged.Findings, Each.Result.Findings);
    append_range(Merged.Kernels, Each.Result.Kernels);
    append_range(Merged.Launches, Each.Result.Launches);
    if (!Each.Failure.empty())
      for (const ParsedUnit *Unit : Each.Units)
        Merged.Files[Unit - Units.data()].Failure =
            "in the analysis, " + Each.Failure;
  }
  auto ByPlace = [](const auto &A, const auto &B) { return A.Where < B.Where; };
  // Programs that include one header share its faults.
  Merged.Findings = joinByPlace(std::move(Merged.Findings), allChecks());
  stable_sort(Merged.Kernels, ByPlace);
  stable_sort(Merged.Launches,
              [](const LaunchSummary &A, const LaunchSummary &B) {
                return A.Launch.Launch < B.Launch.Launch;
              });
  return Merged;
}

} // namespace

StageRunner::StageRunner(StageOptions Given)
    : Options(std::move(Given)),
      Results(Options.CacheFolder.empty() ? ""
                                          : Options.CacheFolder + "/results"),
      PrecompiledFolder(Options.CacheFolder + "/precompiled") {
  if (Options.CacheFolder.empty() ||
      sys::fs::create_directories(PrecompiledFolder) ||
      !sys::fs::can_write(PrecompiledFolder))
    PrecompiledFolder = Scratch.emplace().path();
}

StageRunner::~StageRunner() {
  if (!Guard.isInterrupted())
    return;
  // A worker may have been stopped while it saved a precompiled header.
  std::error_code Failed;
  for (sys::fs::directory_iterator Entry(PrecompiledFolder, Failed), End;
       !Failed && Entry != End; Entry.increment(Failed))
    if (StringRef(Entry->path()).ends_with(".partial"))
      std::ignore = sys::fs::remove(Entry->path());
}

void StageRunner::progress(StringRef Stage, size_t Done, size_t Total) const {
  if (Options.Progress && Total > 0)
    Options.Progress(Stage, Done, Total);
}

Error StageRunner::parseInto(std::vector<ParsedUnit> &Parsed,
                             ArrayRef<SourceUnit> Sources,
                             const SourceFiles::Overlay &Unsaved) {
  ParseCache Known(Results, Unsaved);
  std::vector<WorkerTask> Tasks;
  size_t Finished = 0;
  for (const SourceUnit &Source : Sources) {
    if (Guard.isInterrupted())
      return failure("interrupted");
    size_t Position = Parsed.size();
    Parsed.push_back({Source, Source.Failure});
    if (!Source.Failure.empty())
      continue;
    if (std::optional<PackedUnit> Packed = Known.load(Source)) {
      Parsed.back().Packed = std::move(*Packed);
      continue;
    }
    auto Work = [&]() -> Expected<std::string> {
      SourceUnit Whole = Source;
      Whole.Request.Overlay = Unsaved;
      Whole.Request.PrecompiledDirectory = PrecompiledFolder;
      if (Options.Shortcut)
        if (std::optional<std::string> Bytes = Options.Shortcut(Whole))
          return std::move(*Bytes);
      Expected<ParseResult> Result = smemlint::parse(Whole.Request);
      if (!Result)
        return Result.takeError();
      return ir::serialize(pack(std::move(*Result)));
    };
    auto Done = [&, Position](Expected<std::string> Bytes) {
      ParsedUnit &Unit = Parsed[Position];
      if (Error Failed =
              decode<PackedUnit>(std::move(Bytes)).moveInto(Unit.Packed))
        Unit.Failure = toString(std::move(Failed));
      else
        Known.store(Source, Unit.Packed);
      progress("parsing", ++Finished, Tasks.size());
    };
    Tasks.push_back({Work, Done, Options.Limits});
  }
  progress("parsing", 0, Tasks.size());
  return runInWorkers(Tasks, Options.Jobs);
}

Expected<std::vector<ParsedUnit>>
StageRunner::parse(const Project &Whole, const SourceFiles::Overlay &Unsaved) {
  std::vector<ParsedUnit> Parsed;
  if (Error Failed = parseInto(Parsed, Whole.Units, Unsaved))
    return Failed;

  // A unit that failed is reported already, and answers for what it includes.
  StringSet<> Read;
  for (const ParsedUnit &Unit : Parsed)
    Read.insert_range(Unit.Failure.empty() ? Unit.Packed.Dependencies
                                           : Unit.Source.Reads);
  std::vector<SourceUnit> LeftOut;
  for (const SourceUnit &Source : Whole.Included)
    if (!Read.contains(Source.Request.Path))
      LeftOut.push_back(Source);
  if (Error Failed = parseInto(Parsed, LeftOut, Unsaved))
    return Failed;

  for (const auto &[Path, Reason] : Whole.Unreadable)
    Parsed.push_back({{{Path}}, Reason});
  sort(Parsed, [](const ParsedUnit &A, const ParsedUnit &B) {
    return A.Source.Request.Path < B.Source.Request.Path;
  });
  Results.trim();
  return Parsed;
}

Expected<Report> StageRunner::analyze(ArrayRef<ParsedUnit> Units) {
  std::vector<ProgramRun> Programs;
  for (auto &Members : splitIntoPrograms(Units))
    Programs.push_back(describe(std::move(Members)));

  std::vector<ProgramRun *> Pending;
  size_t PendingBytes = 0;
  for (ProgramRun &Each : Programs) {
    std::optional<std::string> Bytes = Results.load(Each.Key);
    if (!Bytes || errorToBool(ir::deserialize<AnalysisResult>(*Bytes).moveInto(
                      Each.Result))) {
      Pending.push_back(&Each);
      PendingBytes += Each.SizeBytes;
    }
  }
  // The largest starts first, and gets threads by its share of the work.
  stable_sort(Pending, [](const ProgramRun *A, const ProgramRun *B) {
    return A->SizeBytes > B->SizeBytes;
  });

  std::vector<WorkerTask> Tasks;
  size_t Finished = 0;
  for (ProgramRun *Each : Pending) {
    Each->Options.Jobs =
        divideCeil(Options.Jobs * Each->SizeBytes, PendingBytes);
    if (Pending.size() == 1)
      Each->Options.Progress = [this](size_t Done, size_t Total) {
        progress("analysing", Done, Total);
      };
    auto Done = [&, Each](Expected<std::string> Bytes) {
      if (Bytes)
        Results.store(Each->Key, *Bytes);
      if (Error Failed =
              decode<AnalysisResult>(std::move(Bytes)).moveInto(Each->Result))
        Each->Failure = toString(std::move(Failed));
      progress("analysing", ++Finished, Tasks.size());
    };
    Tasks.push_back({[Each] { return analyzeProgram(*Each); },
                     Done,
                     {Options.Limits.Seconds * Each->Units.size(),
                      Options.Limits.MemoryMiB * Each->Options.Jobs}});
  }
  progress("analysing", 0, Tasks.size());
  if (Error Failed = runInWorkers(Tasks, Options.Jobs))
    return Failed;
  Results.trim();
  return merge(Units, Programs);
}

} // namespace smemlint
