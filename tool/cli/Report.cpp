#include "tool/base/Paths.h"
#include "tool/cli/Commands.h"
#include "tool/cli/LintArguments.h"
#include "tool/cli/Output.h"
#include "tool/report/LaunchReport.h"

using namespace llvm;

namespace smemlint {

constexpr StringLiteral ReportUsage =
    R"(Usage: smemlint report [OPTIONS] [PATH...] [-- COMPILER FLAGS]

Lists the findings, memory advice included, then each launch with its shared
memory and the blocks that fit on a multiprocessor, then each barrier with a
pair of accesses that it was seen to order.

Exit code: 2 for bad usage, a file that could not be analysed, or a run that
analysed none of its kernels. Findings give 1 only with --fail-on.
)";

Expected<ExitCode> runReport(Arguments Words) {
  bool AsHtml = false, WithAccesses = false;
  Output To;
  std::vector<Option> Own = To.optionsAfter(
      {switchOption("--html", "Write one self-contained web page", AsHtml),
       switchOption("--accesses", "Also list what each load and store costs",
                    WithAccesses)});
  std::optional<LintOptions> Options;
  if (Error Failed =
          parseLintArguments(Words, Own, ReportUsage).moveInto(Options))
    return Failed;
  if (!Options)
    return ExitCode::Clean;
  Options->Overrides.Reporting = true;
  Options->Overrides.FailOn =
      Options->Overrides.FailOn.value_or(FailLevel::Never);

  Linter Run(std::move(*Options));
  if (Error Failed = To.destination().checkAgainst(Run.inputs()))
    return Failed;
  Expected<Report> Result = Run.run();
  if (!Result)
    return Result.takeError();
  if (Error Failed = To.destination().checkAgainst(Run.inputs()))
    return Failed;
  RenderContext Context = {workingDirectory(), Run.sources()};
  Error Failed = To.emit([&](raw_ostream &Out) {
    if (AsHtml)
      return renderHtml(*Result, Context, Out);
    renderText(*Result, Context, Out);
    Out << (Result->Findings.empty() ? "" : "\n");
    renderLaunches(*Result, Context, Out, WithAccesses);
    renderBarriers(*Result, Context, Out);
  });
  if (Failed)
    return Failed;
  renderSummary(*Result, Context, errs(), To.Verbose);
  return Run.exitCode(*Result);
}

} // namespace smemlint
