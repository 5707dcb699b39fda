// The findings of a version 1 baseline, which knows each by its fingerprint.

#ifndef SMEMLINT_TOOL_GATE_KNOWNLINES_H
#define SMEMLINT_TOOL_GATE_KNOWNLINES_H

#include "engine/finding/Finding.h"
#include "tool/base/SourceFiles.h"
#include "llvm/Support/JSON.h"

namespace smemlint {

class KnownLines {
public:
  static llvm::Expected<KnownLines> parse(const llvm::json::Array &Entries);

  /// Removes each finding of which any place and kernel matches an entry, and
  /// uses that entry up.
  void hide(std::vector<Finding> &Findings, llvm::StringRef Root,
            SourceFiles &Sources);

private:
  bool take(llvm::StringRef Print);

  llvm::StringMap<size_t> Counts;
};

} // namespace smemlint

#endif
