// Known findings and gaps, so that an old project can fail on new ones only.

#ifndef SMEMLINT_TOOL_GATE_BASELINE_H
#define SMEMLINT_TOOL_GATE_BASELINE_H

#include "tool/gate/KnownFaults.h"
#include "tool/gate/KnownGaps.h"
#include "tool/gate/KnownLines.h"
#include <variant>

namespace smemlint {

class Baseline {
public:
  /// \p Path is absolute. Files are named from its folder.
  static llvm::Expected<Baseline> load(llvm::StringRef Path);
  static llvm::Expected<Baseline> parse(llvm::StringRef Text,
                                        llvm::StringRef Path);
  static llvm::Error write(llvm::StringRef Path, const Report &Whole,
                           SourceFiles &Sources);

  /// Removes known findings from \p Whole.
  void apply(Report &Whole, SourceFiles &Sources) const;
  /// Null for version 1, which records no coverage.
  const KnownGaps *gaps() const { return Gaps ? &*Gaps : nullptr; }

private:
  std::string Root;
  /// Of version 1, or of version 2.
  std::variant<KnownLines, KnownFaults> Findings;
  std::optional<KnownGaps> Gaps;
};

} // namespace smemlint

#endif
