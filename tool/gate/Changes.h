// Asks git what has changed.

#ifndef SMEMLINT_TOOL_GATE_CHANGES_H
#define SMEMLINT_TOOL_GATE_CHANGES_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace smemlint {

/// What differs between a revision and the working tree, deleted and untracked
/// files included.
class Changes {
public:
  /// For the checkout around \p Folder.
  static llvm::Expected<Changes> since(llvm::StringRef Revision,
                                       llvm::StringRef Folder);

  /// Whether the absolute \p Path is a changed file, lies in a changed
  /// submodule, or leads to either through links.
  bool includes(llvm::StringRef Path);
  /// Whether a file with the same name as \p Path was deleted. An #include that
  /// found that file now finds another, or none.
  bool hasDeletedNamesakeOf(llvm::StringRef Path) const;

private:
  llvm::StringSet<> Paths, DeletedNames;
  /// The answers of includes(). Most headers are read by many units.
  llvm::StringMap<bool> Answers;
};

} // namespace smemlint

#endif
