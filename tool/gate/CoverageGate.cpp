#include "tool/gate/CoverageGate.h"
#include "tool/gate/GapCauses.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace smemlint {

using KernelList = std::vector<const KernelCoverage *>;

static Note nothingAnalysed(size_t Total, const KernelList &Gaps) {
  Note Error = {
      Role::Detail, Gaps.front()->Where,
      Total == 1
          ? "the only kernel was not analysed"
          : formatv("none of the {0} kernels was analysed", Total).str()};
  std::vector<GapCause> Causes = rankCauses(Gaps);
  if (!Causes.empty()) {
    const GapCause &Worst = Causes.front();
    Error.Where = Worst.Kernels.front().second;
    if (Worst.Kernels.size() < Total)
      Error.Message += formatv("; for {0} of them", Worst.Kernels.size());
    Error.Message += ": " + Worst.Message.str();
  }
  Error.Message += ". To accept this, record it with --write-baseline=FILE and "
                   "give --baseline=FILE";
  return Error;
}

static Note newGap(const KernelCoverage &Kernel) {
  Note Error = {
      Role::Detail, Kernel.Where,
      formatv("'{0}' is {1}, and the baseline does not know that", Kernel.Name,
              Kernel.Extent == Coverage::None ? "not analysed"
                                              : "analysed only partly")};
  if (!Kernel.Reasons.empty())
    Error.Message += ": " + Kernel.Reasons.front().Message;
  return Error;
}

static Note anyGaps(const KernelList &Kernels,
                    ArrayRef<const FileReport *> Files) {
  std::string What;
  if (!Kernels.empty())
    What = counted(Kernels.size(), "kernel") + " not analysed fully";
  if (!Files.empty())
    What += (What.empty() ? "" : " and ") + counted(Files.size(), "file") +
            " with errors";
  return {Role::Detail,
          Kernels.empty() ? SourceSpan{Files.front()->Path}
                          : Kernels.front()->Where,
          "fail-on-unanalysed is set, and this run has " + What +
              ". To fail on new gaps only, record these with "
              "--write-baseline=FILE and give --baseline=FILE"};
}

std::vector<Note> judgeCoverage(const Report &Filtered, Configuration &Config,
                                const KnownGaps *Known, bool IsWholeProject) {
  KernelList Gaps;
  for (const KernelCoverage &Kernel : Filtered.Kernels)
    if (Kernel.Extent != Coverage::Full)
      Gaps.push_back(&Kernel);
  if (Known)
    Known->dropKnown(Gaps);
  if (IsWholeProject && !Gaps.empty() &&
      all_of(Filtered.Kernels, [](const KernelCoverage &Kernel) {
        return Kernel.Extent == Coverage::None;
      }))
    return {nothingAnalysed(Filtered.Kernels.size(), Gaps)};

  auto IsStrict = [&](StringRef File) {
    return Config.settingsFor(File).FailOnUnanalysed.value_or(false);
  };
  erase_if(Gaps, [&](const KernelCoverage *Kernel) {
    return !IsStrict(Kernel->Where.File);
  });
  std::vector<const FileReport *> Broken;
  for (const FileReport &File : Filtered.Files)
    if (!File.Problems.empty() && IsStrict(File.Path) &&
        !(Known && Known->knowsErrorsOf(File)))
      Broken.push_back(&File);
  if (Gaps.empty() && Broken.empty())
    return {};
  if (!Known)
    return {anyGaps(Gaps, Broken)};

  std::vector<Note> Errors;
  for (const KernelCoverage *Kernel : Gaps)
    Errors.push_back(newGap(*Kernel));
  for (const FileReport *File : Broken)
    Errors.push_back({Role::Detail,
                      {File->Path},
                      "it has errors that the baseline does not know: " +
                          File->Problems.front().Message});
  return Errors;
}

} // namespace smemlint
