// The whole way from paths to a filtered report, for every front end:
//
//   load -> parse -> analyze -> filter -> repair

#ifndef SMEMLINT_TOOL_PIPELINE_LINTER_H
#define SMEMLINT_TOOL_PIPELINE_LINTER_H

#include "tool/gate/Baseline.h"
#include "tool/gate/Changes.h"
#include "tool/gate/ExitCode.h"
#include "tool/pipeline/StageRunner.h"

namespace smemlint {

struct LintOptions {
  ProjectOptions Inputs;
  /// These win over every configuration file.
  Settings Overrides;
  StageOptions Work;
  /// A baseline file, if any.
  std::string BaselineFile;
  /// A git revision, if any.
  std::string ChangedSince;
  /// Attach a validated repair to each finding that has one.
  bool SeeksRepairs = true;
};

class Linter {
public:
  explicit Linter(LintOptions Options, SourceFiles::Overlay Unsaved = {})
      : Options(std::move(Options)), Config(this->Options.Overrides),
        Sources(std::move(Unsaved)) {}

  llvm::Expected<Report> run();

  llvm::Expected<Project> load();
  /// The step after load(), for those who want no findings. With ChangedSince,
  /// it gives only the units that are affected.
  llvm::Expected<std::vector<ParsedUnit>> parse(const Project &Whole);
  /// Every step after load(). \p BeforeRepairs sees the findings as soon as
  /// they are known, and may drop those that need no repair.
  llvm::Expected<Report>
  run(const Project &Whole,
      llvm::function_ref<void(Report &)> BeforeRepairs = {});
  ExitCode exitCode(const Report &Filtered) {
    return exitCodeFor(Filtered, Config);
  }

  const LintOptions &options() const { return Options; }
  SourceFiles &sources() { return Sources; }
  /// The files that the options name, and all that the steps so far have read.
  std::set<std::string> inputs() const;

private:
  llvm::Expected<std::vector<ParsedUnit>> parse(const Project &Whole,
                                                StageRunner &Work);
  /// Applies the configuration, NOLINT comments and the baseline, and judges
  /// the coverage.
  llvm::Error filter(const Project &Whole, Report &Unfiltered);

  LintOptions Options;
  Configuration Config;
  SourceFiles Sources;
  std::optional<Baseline> Known;
  std::optional<Changes> Changed;
  std::set<std::string> FilesRead;
};

} // namespace smemlint

#endif
