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

/// Drops the units that \p ChangedFiles cannot affect. A unit is affected if it
/// reads a changed file, or calls or is called by an affected unit.
void keepAffected(Project &Whole, const std::set<std::string> &ChangedFiles,
                  TextSummaries &Texts);

} // namespace smemlint

#endif
