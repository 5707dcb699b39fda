// Follows #include lines through a project, and finds the folders that a
// build would have named. Clang's preprocessor cannot do this job: it follows
// one branch of each #if, and has to be given the folders.

#ifndef SMEMLINT_TOOL_PROJECT_INCLUDES_H
#define SMEMLINT_TOOL_PROJECT_INCLUDES_H

#include "tool/project/SourceTree.h"
#include "tool/project/TextSummary.h"
#include "llvm/ADT/ArrayRef.h"

namespace smemlint {

struct IncludeClosure {
  /// The file itself, then the project's files that it may include.
  std::vector<std::string> Files;
  /// Flags for the folders that had to be found.
  std::vector<std::string> InferredFlags;
  /// Names that were not found anywhere.
  std::vector<std::string> Absent;
};

class IncludeResolver {
public:
  /// A header in one of \p SystemFolders is not looked for in the project.
  IncludeResolver(SourceFiles &Sources, TextSummaries &Texts, SourceTree &Tree,
                  std::vector<std::string> SystemFolders)
      : Sources(Sources), Texts(Texts), Tree(Tree),
        SystemFolders(std::move(SystemFolders)) {}

  /// \p Flags are as in CompilerFlags. With \p Infer, a name that they do not
  /// resolve is matched with the project's headers, nearest first.
  IncludeClosure follow(llvm::StringRef File, llvm::ArrayRef<std::string> Flags,
                        bool Infer);

private:
  std::optional<std::string> findIn(llvm::ArrayRef<std::string> Folders,
                                    llvm::StringRef Name);
  std::optional<std::string> inferFolder(llvm::StringRef Unit,
                                         llvm::StringRef Name, bool OnlyAbove);
  std::optional<std::string> inferAboveRoot(llvm::StringRef Unit,
                                            llvm::StringRef Name);

  SourceFiles &Sources;
  TextSummaries &Texts;
  SourceTree &Tree;
  std::vector<std::string> SystemFolders;
  llvm::StringMap<bool> Exists;
};

/// Where the C and C++ libraries and \p Toolkit keep their headers.
std::vector<std::string> systemIncludeFolders(llvm::StringRef Toolkit);

} // namespace smemlint

#endif
