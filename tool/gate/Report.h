// What a run found: the one record that every output format renders.

#ifndef SMEMLINT_TOOL_GATE_REPORT_H
#define SMEMLINT_TOOL_GATE_REPORT_H

#include "engine/analysis/Analysis.h"
#include "engine/clang/parse/Parse.h"

namespace smemlint {

struct FileReport {
  std::string Path;
  /// Why none of it was analysed; empty if it was.
  std::string Failure;
  /// What the parse went on past.
  std::vector<ParseProblem> Problems;
  /// No toolkit's headers were used.
  bool UsedBuiltins = false;
  /// Flags that nobody gave, and that its code turned out to need.
  std::vector<std::string> InferredFlags;
};

/// How many findings were left out of a report, by cause.
struct HiddenFindings {
  size_t Possible = 0, NoLint = 0, Baseline = 0;
  /// Their check is switched off. Advice, which is off by default, is not
  /// counted.
  size_t Disabled = 0;
  /// They lie in files that the configuration excludes.
  size_t Excluded = 0;
};

/// Each list is sorted by place.
struct Report : AnalysisResult {
  std::vector<FileReport> Files;
  HiddenFindings Hidden;
  /// Remarks on the run itself, such as a NOLINTBEGIN that never ends.
  std::vector<Note> Warnings;
  /// Why too little was analysed for the run to pass. Failed files are in
  /// Files.
  std::vector<Note> Errors;
  /// The possible findings that Hidden counts.
  std::vector<Finding> HeldBack;
};

} // namespace smemlint

#endif
