// From the paths that the user gave to the translation units to parse.

#ifndef SMEMLINT_TOOL_PROJECT_PROJECT_H
#define SMEMLINT_TOOL_PROJECT_PROJECT_H

#include "engine/clang/parse/Parse.h"
#include "tool/base/SourceFiles.h"
#include "tool/config/Configuration.h"
#include <set>

namespace smemlint {

struct ProjectOptions {
  /// Files and folders. With none: the files of Database, or else the working
  /// directory.
  std::vector<std::string> Paths;
  /// A compile_commands.json or its folder; empty to look for one.
  std::string Database;
  /// A toolkit's folder, or "none"; empty to look for one.
  std::string Toolkit;
  /// If set, only the units that seem to be related to this file are kept.
  std::string RelatedTo;
};

struct SourceUnit {
  /// Without Overlay and PrecompiledDirectory.
  ParseRequest Request;
  /// The flags in Request that nobody gave, and that its code needs.
  std::vector<std::string> InferredFlags;
  /// For the file's further compile commands, if they may change its meaning.
  std::vector<ParseRequest> OtherCommands;
  /// For a variant, how it is compiled: "for sm_90a", "with -DUSE_DOUBLE".
  std::string Variant;
  /// The file, and the project's files that its text includes.
  std::vector<std::string> Reads;
  /// The names that it includes and that are nowhere to be found.
  std::vector<std::string> AbsentIncludes;
  std::optional<Dim3> AssumedBlock;
  std::vector<InputFact> Facts;
  bool WantsAdvice = false, WantsPossible = false;
  /// Its flags come from a command that does not run nvcc.
  bool HasOtherCompiler = false;
  /// A C++ file in its folder has a main, which may call it in ways unseen.
  bool IsBesideMain = false;
  /// Why its flags are not known, so that it cannot be parsed.
  std::string Failure;
};

struct Project {
  /// Sorted by path.
  std::vector<SourceUnit> Units;
  /// Files with kernels that another unit seems to include. If an #if keeps one
  /// out of every unit, it is parsed by itself after all.
  std::vector<SourceUnit> Included;
  /// Files that are read only because a header was asked for, and needs them.
  std::set<std::string> ContextFiles;
  /// Folders and files that could not be searched, each with the reason.
  std::vector<std::pair<std::string, std::string>> Unreadable;
  /// Remarks for the summary, such as a database that is of no use.
  std::vector<Note> Warnings;
  /// The databases, response files, sources and headers that were consulted.
  std::set<std::string> FilesRead;
};

/// Fails for a path, database, toolkit or configuration that cannot be used,
/// and if there is no CUDA source, unless an exclusion or RelatedTo is why.
llvm::Expected<Project> loadProject(const ProjectOptions &Options,
                                    Configuration &Config,
                                    SourceFiles &Sources);

} // namespace smemlint

#endif
