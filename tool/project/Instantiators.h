// Tells from their text which sources instantiate a header's kernel templates.

#ifndef SMEMLINT_TOOL_PROJECT_INSTANTIATORS_H
#define SMEMLINT_TOOL_PROJECT_INSTANTIATORS_H

#include "engine/clang/text/TextIndex.h"
#include "tool/project/Project.h"
#include "llvm/ADT/DenseMap.h"

namespace smemlint {

class Instantiators {
public:
  explicit Instantiators(SourceFiles &Sources) : Sources(Sources) {}

  bool hasKernelTemplates(llvm::StringRef Header) {
    return !indexOf(Header).KernelTemplates.empty();
  }
  /// Whether a plain function that \p Unit reads names one of them, itself or
  /// through templates and macros.
  bool instantiates(const SourceUnit &Unit, llvm::StringRef Header);

private:
  struct FileIndex {
    explicit FileIndex(llvm::StringRef Text);

    TextIndex Whole;
    std::vector<llvm::StringRef> KernelTemplates;
    /// By name, the functions and macros that have it in their body.
    llvm::DenseMap<llvm::StringRef, std::vector<const TextDefinition *>> Users;
  };
  const FileIndex &indexOf(llvm::StringRef File);

  SourceFiles &Sources;
  llvm::StringMap<FileIndex> Indices;
};

} // namespace smemlint

#endif
