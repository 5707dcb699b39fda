#include "tool/gate/ExitCode.h"

using namespace llvm;

namespace smemlint {

ExitCode exitCodeFor(const Report &Whole, Configuration &Config) {
  if (!Whole.Errors.empty())
    return ExitCode::Trouble;
  for (const FileReport &File : Whole.Files)
    if (!File.Failure.empty())
      return ExitCode::Trouble;
  for (const Finding &Found : Whole.Findings)
    if (Config.settingsFor(Found.Where.File).fails(Found.Level))
      return ExitCode::Findings;
  return ExitCode::Clean;
}

} // namespace smemlint
