// Known findings, so that an old project can fail on new ones only.

#ifndef SMEMLINT_TOOL_GATE_BASELINE_H
#define SMEMLINT_TOOL_GATE_BASELINE_H

#include "tool/base/SourceFiles.h"
#include "tool/gate/Report.h"

namespace smemlint {

class Baseline {
public:
  /// \p Path is absolute. Files are named from its folder.
  static llvm::Expected<Baseline> load(llvm::StringRef Path);
  static llvm::Expected<Baseline> parse(llvm::StringRef Text,
                                        llvm::StringRef Path);
  static llvm::Error write(llvm::StringRef Path,
                           llvm::ArrayRef<Finding> Findings,
                           SourceFiles &Sources);

  /// Removes known findings from \p Whole; each entry excuses one.
  void apply(Report &Whole, SourceFiles &Sources) const;

private:
  std::string Root;
  llvm::StringMap<size_t> Counts;
};

} // namespace smemlint

#endif
