// Reads compile_commands.json, and finds it in the usual build folders.

#ifndef SMEMLINT_TOOL_PROJECT_COMPILEDATABASE_H
#define SMEMLINT_TOOL_PROJECT_COMPILEDATABASE_H

#include "tool/config/CompilerFlags.h"
#include "llvm/ADT/StringMap.h"
#include <map>

namespace smemlint {

/// Whether a word of a command is the program nvcc.
bool isNvcc(llvm::StringRef Word);

/// A command is data only: nothing that it names is ever run.
struct CompileCommand {
  std::string Folder;
  std::vector<std::string> Words;

  bool runsNvcc() const;
};

class CompileDatabase {
public:
  /// \p Path is the file or its folder.
  static llvm::Expected<CompileDatabase> load(llvm::StringRef Path);
  static llvm::Expected<CompileDatabase> parse(llvm::StringRef Text,
                                               llvm::StringRef Path);

  const std::string &path() const { return Path; }
  /// By absolute path. If some of a file's commands run nvcc, the others are
  /// left out: they are nvcc's own steps.
  const std::map<std::string, std::vector<CompileCommand>> &commands() const {
    return Commands;
  }
  llvm::ArrayRef<CompileCommand> find(llvm::StringRef File) const;
  /// The command of the .cu file that is closest to \p File in the tree.
  const CompileCommand *findNearest(llvm::StringRef File) const;

private:
  std::string Path;
  std::map<std::string, std::vector<CompileCommand>> Commands;
};

/// The path of the database in \p Folder or in one of its build folders.
std::optional<std::string> findCompileDatabase(llvm::StringRef Folder);

} // namespace smemlint

#endif
