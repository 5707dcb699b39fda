#include "tool/gate/ExitCode.h"

using namespace llvm;

namespace smemlint {

ExitCode exitCodeFor(const Report &Whole, Configuration &Config) {
  auto IsStrict = [&](StringRef File) {
    return Config.settingsFor(File).FailOnUnanalysed.value_or(false);
  };
  for (const FileReport &File : Whole.Files)
    if (!File.Failure.empty() ||
        (!File.Problems.empty() && IsStrict(File.Path)))
      return ExitCode::Trouble;
  for (const KernelCoverage &Kernel : Whole.Kernels)
    if (Kernel.Extent != Coverage::Full && IsStrict(Kernel.Where.File))
      return ExitCode::Trouble;
  for (const Finding &Found : Whole.Findings)
    if (Config.settingsFor(Found.Where.File).fails(Found.Level))
      return ExitCode::Findings;
  return ExitCode::Clean;
}

} // namespace smemlint
