// The coverage that a baseline records: what was not analysed when it was
// written.

#ifndef SMEMLINT_TOOL_GATE_KNOWNGAPS_H
#define SMEMLINT_TOOL_GATE_KNOWNGAPS_H

#include "tool/gate/Report.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"

namespace smemlint {

class KnownGaps {
public:
  /// The keys that it adds to a baseline. Files are named from \p Root.
  static llvm::json::Object record(const Report &Whole, llvm::StringRef Root);
  static llvm::Expected<KnownGaps> parse(const llvm::json::Object &Top,
                                         llvm::StringRef Root);

  /// Removes the kernels that were analysed no further than they are now. A
  /// kernel is known by its file and its name.
  void dropKnown(std::vector<const KernelCoverage *> &Gaps) const;
  /// Whether \p File had errors, or has only such as other files had.
  bool knowsErrorsOf(const FileReport &File) const;

private:
  std::string Root;
  /// By file and name. Overloads share both.
  std::multimap<std::pair<std::string, std::string>, Coverage> Extents;
  llvm::StringSet<> FilesWithErrors, Errors;
};

} // namespace smemlint

#endif
