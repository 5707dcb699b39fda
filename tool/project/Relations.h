// Which files seem to call each other, judged by their text.

#ifndef SMEMLINT_TOOL_PROJECT_RELATIONS_H
#define SMEMLINT_TOOL_PROJECT_RELATIONS_H

#include "tool/project/Project.h"
#include "tool/project/TextSummary.h"

namespace smemlint {

/// The functions by which C++ files may reach a kernel that uses shared memory.
class Launchers {
public:
  Launchers(llvm::ArrayRef<const SourceUnit *> Units, TextSummaries &Texts);

  /// Whether \p File uses one that is defined beside it, one folder away, or
  /// declared in a header that both include. \p Reads lists what it includes.
  bool
  areCalledBy(llvm::StringRef File,
              llvm::function_ref<llvm::ArrayRef<std::string>()> Reads) const;

private:
  TextSummaries &Texts;
  llvm::DenseMap<llvm::StringRef, std::vector<const SourceUnit *>> Definers;
};

/// Keeps the units that include \p Edited, and those that they call or are
/// called by. This needs no parse, so an editor can afford it.
void keepRelated(Project &Whole, llvm::StringRef Edited, TextSummaries &Texts);

} // namespace smemlint

#endif
