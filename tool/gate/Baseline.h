// Known findings, so that an old project can fail on new ones only.

#ifndef SMEMLINT_TOOL_GATE_BASELINE_H
#define SMEMLINT_TOOL_GATE_BASELINE_H

#include "tool/base/SourceFiles.h"
#include "tool/gate/Report.h"

namespace smemlint {

/// Identifies a finding by its check, its file as seen from \p Root, its kernel
/// and the text of its line, so that it survives moved and re-indented lines.
std::string fingerprint(const Finding &Found, llvm::StringRef Root,
                        SourceFiles &Sources);

/// The same for a list, with equal ones told apart by their order.
std::vector<std::string> uniqueFingerprints(llvm::ArrayRef<Finding> Findings,
                                            llvm::StringRef Root,
                                            SourceFiles &Sources);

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
