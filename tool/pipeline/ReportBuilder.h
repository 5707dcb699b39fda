// Puts one report together from all the parses and analyses of a run.

#ifndef SMEMLINT_TOOL_PIPELINE_REPORTBUILDER_H
#define SMEMLINT_TOOL_PIPELINE_REPORTBUILDER_H

#include "engine/profile/BarrierSurvey.h"
#include "tool/gate/Report.h"
#include "tool/project/ParsedUnit.h"

namespace smemlint {

class ReportBuilder {
public:
  explicit ReportBuilder(llvm::ArrayRef<ParsedUnit> Units);

  void addProgram(const AnalysisResult &Result);
  /// Adds what is new in a program that has \p Variants. These come last.
  void addVariants(const AnalysisResult &Result,
                   llvm::ArrayRef<const ParsedUnit *> Variants);
  void addFailure(const ParsedUnit &Unit, const std::string &Failure);

  /// Also lists the code that every parse skipped.
  Report finish() &&;

private:
  KernelCoverage *findKernel(const SourceSpan &Where, llvm::StringRef Name);
  KernelCoverage &addKernel(KernelCoverage Kernel);
  void addHidden(const HiddenCode &Code);

  /// The units that were parsed, and their variants.
  std::vector<const ParsedUnit *> Parses;
  Report Whole;
  BarrierSurvey Barriers;
  /// Positions in the report's kernels.
  std::multimap<SourceSpan, size_t> KernelsAt;
};

} // namespace smemlint

#endif
