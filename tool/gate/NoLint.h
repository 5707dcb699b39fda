// NOLINT, NOLINTNEXTLINE and NOLINTBEGIN/NOLINTEND comments, as in clang-tidy.

#ifndef SMEMLINT_TOOL_GATE_NOLINT_H
#define SMEMLINT_TOOL_GATE_NOLINT_H

#include "checks/Checks.h"
#include "engine/finding/Finding.h"
#include "tool/base/SourceFiles.h"
#include "llvm/Support/Error.h"

namespace smemlint {

class NoLintComments {
public:
  explicit NoLintComments(SourceFiles &Sources) : Sources(Sources) {}

  bool covers(const SourceSpan &Where, llvm::StringRef CheckName);
  /// Whether a comment covers any of the finding's places.
  bool suppress(const Finding &Found);

  /// Each NOLINTBEGIN or NOLINTEND without a partner, in the files looked at.
  /// These suppress nothing.
  const std::vector<Note> &unmatched() const { return Unmatched; }

private:
  struct Range {
    unsigned FirstLine, LastLine;
    std::vector<const Check *> Checks;
  };
  const std::vector<Range> &rangesIn(const std::string &File);

  SourceFiles &Sources;
  llvm::StringMap<std::vector<Range>> Ranges;
  std::vector<Note> Unmatched;
};

} // namespace smemlint

#endif
