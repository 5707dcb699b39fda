#include "tool/project/UnitBuilder.h"
#include "engine/clang/parse/Flags.h"
#include "engine/clang/parse/Toolkit.h"
#include "tool/base/Failure.h"
#include "tool/base/Paths.h"
#include "tool/project/Environment.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using llvm::sys::path::parent_path;

namespace smemlint {
namespace {

constexpr StringLiteral NoToolkit = "none";

std::string chooseToolkit(StringRef Choice) {
  if (Choice == NoToolkit)
    return "";
  return findToolkit(Choice.empty() ? ""
                                    : joinPath(workingDirectory(), Choice));
}

} // namespace

UnitBuilder::UnitBuilder(const ProjectOptions &Options, Configuration &Config,
                         SourceFiles &Sources, TextSummaries &Texts,
                         SourceTree &Tree)
    : Options(Options), Config(Config), Sources(Sources), Tree(Tree),
      DefaultToolkit(chooseToolkit(Options.Toolkit)),
      Includes(Sources, Texts, Tree, systemIncludeFolders(DefaultToolkit)) {
  if (DefaultToolkit.empty() && !Options.Toolkit.empty() &&
      Options.Toolkit != NoToolkit)
    fail(failure("'" + Options.Toolkit +
                 "' is not a CUDA toolkit: it has no include/cuda_runtime.h"));
}

const CompileDatabase *UnitBuilder::databaseAt(const std::string &Path) {
  auto [Entry, IsNew] = Databases.try_emplace(Path);
  if (IsNew)
    fail(CompileDatabase::load(Path).moveInto(Entry->second));
  return Entry->second ? &*Entry->second : nullptr;
}

const CompileDatabase *UnitBuilder::givenDatabase() {
  if (Options.Database.empty())
    return nullptr;
  return databaseAt(joinPath(workingDirectory(), Options.Database));
}

const CompileDatabase *UnitBuilder::databaseFor(StringRef File) {
  if (!Options.Database.empty())
    return givenDatabase();
  StringRef Root = Tree.rootOf(File);
  for (StringRef Folder = parent_path(File);
       !Folder.empty() && isWithin(Root, Folder);
       Folder = parent_path(Folder)) {
    auto [Entry, IsNew] = DatabaseInFolder.try_emplace(Folder);
    if (IsNew)
      Entry->second = findCompileDatabase(Folder);
    if (Entry->second)
      return databaseAt(*Entry->second);
  }
  return nullptr;
}

/// A database that was written on another machine, or in another checkout, has
/// no command for any file here. The code is then read without its flags.
void UnitBuilder::checkListsProject(const CompileDatabase &Database,
                                    StringRef Root) {
  if (Database.commands().empty() || !Checked.emplace(&Database, Root).second)
    return;
  auto Listed = make_first_range(Database.commands());
  auto Exists = [](StringRef File) { return sys::fs::exists(File); };
  if (any_of(Listed, [&](StringRef File) {
        return isWithin(Root, File) && Exists(File);
      }))
    return;
  std::string Here = workingDirectory();
  std::string Message =
      "it lists no file in '" + displayPath(Here, Root) +
      "', only others such as '" + *Listed.begin() +
      "'; generate it again here to analyse with the build's flags";
  if (!Options.Database.empty() && none_of(Listed, Exists))
    fail(failure(displayPath(Here, Database.path()) + ": " + Message));
  else
    Warnings.push_back({.Where = {Database.path()}, .Message = Message});
}

bool UnitBuilder::isBuilt(StringRef File) {
  const CompileDatabase *Database = databaseFor(File);
  return Database && !Database->find(File).empty();
}

/// A database from another machine may name a toolkit that is not here.
std::string UnitBuilder::toolkitFor(StringRef Hint) {
  if (Hint.empty() || !Options.Toolkit.empty())
    return DefaultToolkit;
  auto [Entry, IsNew] = Toolkits.try_emplace(Hint);
  if (IsNew)
    Entry->second = findToolkit(Hint);
  return Entry->second.empty() ? DefaultToolkit : Entry->second;
}

const SourceUnit &UnitBuilder::unitFor(StringRef File) {
  auto [Entry, IsNew] = Units.try_emplace(File);
  SourceUnit &Unit = Entry->second;
  if (!IsNew)
    return Unit;
  const CompileDatabase *Database = databaseFor(File);
  ArrayRef<CompileCommand> Commands;
  if (Database)
    Commands = Database->find(File);
  Unit = build(File, Commands.empty() ? nullptr : &Commands.consume_front());
  for (const CompileCommand &Command : Commands)
    addCommand(Unit, build(File, &Command));
  return Unit;
}

/// Builds define macros that no code tests, such as CMake's `name_EXPORTS`.
std::vector<std::string>
UnitBuilder::flagsThatMatter(const ParseRequest &Request,
                             ArrayRef<std::string> Reads) {
  auto Flags = splitFlags(Request.Flags);
  auto IsUsed = [&](StringRef Macro) {
    return configuresLibrary(Macro) ||
           any_of(make_second_range(Flags),
                  [&](StringRef Value) {
                    return Value.split('=').second.contains(Macro);
                  }) ||
           any_of(Reads, [&](StringRef File) {
             return Sources.text(File).value_or("").contains(Macro);
           });
  };
  std::vector<std::string> Kept;
  for (auto [Flag, Value] : Flags) {
    StringRef Macro = Value.take_front(Value.find_first_of("=("));
    // The parse ignores NDEBUG.
    if ((Flag != "-D" && Flag != "-U") || (Macro != "NDEBUG" && IsUsed(Macro)))
      Kept.push_back((Flag + Value).str());
  }
  return Kept;
}

/// A command that differs only in its architectures adds those to the first.
void UnitBuilder::addCommand(SourceUnit &Unit, SourceUnit Other) {
  if (Unit.Failure.empty())
    Unit.Failure = Other.Failure;
  for (const std::string &File : Other.Reads)
    if (!is_contained(Unit.Reads, File))
      Unit.Reads.push_back(File);
  std::vector<std::string> Flags = flagsThatMatter(Other.Request, Unit.Reads);
  for (ParseRequest &Known : concat<ParseRequest>(MutableArrayRef(Unit.Request),
                                                  Unit.OtherCommands)) {
    if (flagsThatMatter(Known, Unit.Reads) != Flags ||
        Known.Archs.empty() != Other.Request.Archs.empty())
      continue;
    CompilerFlags Both = {{}, Known.Archs, Known.VirtualArchs};
    for (const VirtualArch &Arch : Other.Request.VirtualArchs)
      Both.addArch(Arch);
    Known.Archs = Both.Archs;
    Known.VirtualArchs = Both.VirtualArchs;
    return;
  }
  Unit.OtherCommands.push_back(std::move(Other.Request));
}

SourceUnit UnitBuilder::build(StringRef File, const CompileCommand *Own) {
  SourceUnit Unit;
  CompilerFlags Compiler;
  const CompileDatabase *Database = databaseFor(File);
  if (Database && !Own)
    checkListsProject(*Database, Tree.rootOf(File));
  const CompileCommand *Nearest =
      Database && !(Own && sourceKind(File) == SourceKind::Cuda)
          ? Database->findNearest(File)
          : nullptr;
  auto Translate = [&](const CompileCommand &Command) {
    Expected<CompilerFlags> Flags =
        translateFlags(withNvccVariables(Command), Command.Folder);
    if (Flags)
      return std::move(*Flags);
    Unit.Failure = "in its compile command, " + toString(Flags.takeError());
    return CompilerFlags();
  };
  // A C++ caller's own command names no architecture and no toolkit.
  if (Nearest)
    Compiler = Translate(*Nearest);
  if (Own) {
    Compiler.Flags.clear();
    Compiler.append(Translate(*Own));
  }
  if (const CompileCommand *Command = Own ? Own : Nearest)
    Unit.HasOtherCompiler = !Command->runsNvcc();
  else
    Compiler = Translate({workingDirectory(), {"nvcc"}});
  const Settings &Values = Config.settingsFor(File);
  Compiler.append(Values.Compiler);
  Compiler.append(includePathVariables(File));
  ResponseFiles.insert(Compiler.ResponseFiles.begin(),
                       Compiler.ResponseFiles.end());
  Unit.Request.Toolkit = toolkitFor(Compiler.Toolkit);
  if (Compiler.Group != ArchGroup::None)
    Compiler.expandGroup(toolkitVersion(Unit.Request.Toolkit));
  Compiler.dropUnknownArchs();

  IncludeClosure Closure = Includes.follow(File, Compiler.Flags, !Own);
  append_range(Compiler.Flags, Closure.InferredFlags);
  Unit.Request.Path = File;
  Unit.Request.WorkingDirectory = parent_path(File);
  Unit.Request.Flags = std::move(Compiler.Flags);
  Unit.Request.Archs = Values.Archs.empty() ? Compiler.Archs : Values.Archs;
  Unit.Request.VirtualArchs =
      Values.Archs.empty() ? Compiler.VirtualArchs : Values.VirtualArchs;
  Unit.Request.Instantiations = Values.Instantiations;
  Unit.Reads = std::move(Closure.Files);
  Unit.AbsentIncludes = std::move(Closure.Absent);
  Unit.AssumedBlock = Values.AssumedBlock;
  Unit.Facts = Values.Facts;
  Unit.WantsAdvice = Values.wantsAdvice();
  Unit.WantsPossible = Values.Possible.value_or(false);
  return Unit;
}

std::set<std::string> UnitBuilder::filesRead() const {
  std::set<std::string> Files = ResponseFiles;
  for (const auto &Database : make_second_range(Databases))
    if (Database)
      Files.insert(Database->path());
  for (const SourceUnit &Unit : make_second_range(Units))
    Files.insert(Unit.Reads.begin(), Unit.Reads.end());
  return Files;
}

void UnitBuilder::fail(Error Problem) {
  if (std::string Message = toString(std::move(Problem)); FirstError.empty())
    FirstError = std::move(Message);
}

Error UnitBuilder::takeError() {
  if (FirstError.empty())
    return Config.takeError();
  return failure(std::exchange(FirstError, ""));
}

} // namespace smemlint
