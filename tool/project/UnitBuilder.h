// Works out how one file is compiled.

#ifndef SMEMLINT_TOOL_PROJECT_UNITBUILDER_H
#define SMEMLINT_TOOL_PROJECT_UNITBUILDER_H

#include "tool/project/CompileDatabase.h"
#include "tool/project/Includes.h"
#include "tool/project/Project.h"

namespace smemlint {

/// Flags come from the database, then the configuration, then the command line.
/// An error counts as no flags until takeError is asked.
class UnitBuilder {
public:
  UnitBuilder(const ProjectOptions &Options, Configuration &Config,
              SourceFiles &Sources, TextSummaries &Texts, SourceTree &Tree);

  /// The reference stays valid.
  const SourceUnit &unitFor(llvm::StringRef File);
  /// Whether a database has a command for \p File.
  bool isBuilt(llvm::StringRef File);
  /// The database that the user named, if any.
  const CompileDatabase *givenDatabase();
  /// The databases, response files, sources and headers behind the units so
  /// far.
  std::set<std::string> filesRead() const;
  /// One for each database that had nothing to say about a project.
  const std::vector<Note> &warnings() const { return Warnings; }

  llvm::Error takeError();

private:
  /// \p Own may be null.
  SourceUnit build(llvm::StringRef File, const CompileCommand *Own);
  void addCommand(SourceUnit &Unit, SourceUnit Other);
  std::vector<std::string> flagsThatMatter(const ParseRequest &Request,
                                           llvm::ArrayRef<std::string> Reads);
  const CompileDatabase *databaseAt(const std::string &Path);
  const CompileDatabase *databaseFor(llvm::StringRef File);
  void checkListsProject(const CompileDatabase &Database, llvm::StringRef Root);
  std::string toolkitFor(llvm::StringRef Hint);
  void fail(llvm::Error Problem);

  const ProjectOptions &Options;
  Configuration &Config;
  SourceFiles &Sources;
  SourceTree &Tree;
  std::string FirstError;
  std::string DefaultToolkit;
  IncludeResolver Includes;
  llvm::StringMap<SourceUnit> Units;
  llvm::StringMap<std::optional<std::string>> DatabaseInFolder;
  std::map<std::string, std::optional<CompileDatabase>> Databases;
  llvm::StringMap<std::string> Toolkits;
  std::set<std::string> ResponseFiles;
  /// The pairs of a database and a project's root that were checked.
  std::set<std::pair<const CompileDatabase *, std::string>> Checked;
  std::vector<Note> Warnings;
};

} // namespace smemlint

#endif
