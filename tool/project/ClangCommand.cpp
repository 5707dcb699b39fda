#include "tool/project/ClangCommand.h"
#include "engine/clang/parse/BuiltinHeaders.h"
#include "engine/clang/parse/Dialect.h"
#include "tool/base/Digest.h"
#include "tool/base/Failure.h"
#include "tool/base/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

namespace smemlint {
namespace {

/// Each header's text, by its path below BuiltinRoot.
std::map<std::string, std::string> builtinHeaders() {
  vfs::InMemoryFileSystem Files;
  addBuiltinHeaders(Files);
  std::map<std::string, std::string> Texts;
  std::error_code Failed;
  for (vfs::recursive_directory_iterator Entry(Files, BuiltinRoot, Failed), End;
       !Failed && Entry != End; Entry.increment(Failed))
    if (auto Text = Files.getBufferForFile(Entry->path()))
      Texts.emplace(Entry->path().drop_front(BuiltinRoot.size()),
                    (*Text)->getBuffer());
  return Texts;
}

} // namespace

Expected<std::string> exportBuiltinHeaders(StringRef CacheFolder) {
  if (CacheFolder.empty())
    return failure("the commands name headers that are kept in the cache, and "
                   "there is none");
  std::map<std::string, std::string> Texts = builtinHeaders();
  std::string Everything;
  for (const auto &[Name, Text] : Texts)
    Everything += Name + Text;
  // Another version's commands may still be in use, so each has its own folder.
  std::string Folder =
      (CacheFolder + ExportedHeadersMark + digest(Everything) + "/").str();
  for (const auto &[Name, Text] : Texts) {
    std::string Path = Folder + Name;
    if (expectedToOptional(readFile(Path)) == Text)
      continue;
    std::ignore = sys::fs::create_directories(sys::path::parent_path(Path));
    if (Error Failed = writeFile(Path, Text))
      return Failed;
  }
  return Folder;
}

Expected<std::vector<std::string>> clangCommand(const ParseRequest &Request,
                                                StringRef ExportedHeaders) {
  Language Kind = namedLanguage(Request);
  Expected<Dialect> Flags = chooseDialect(Request, Kind);
  if (!Flags)
    return Flags.takeError();

  std::vector<std::string> Words = {"clang++"};
  for (size_t I = 0; I < Flags->LibraryFlags.size(); ++I) {
    StringRef Flag = Flags->LibraryFlags[I];
    auto [Before, After] = Flag.split(BuiltinRoot);
    // The tool has its own resource folder, and its warnings are wanted.
    if (Flag == "-resource-dir")
      ++I;
    else if (Flag.contains(BuiltinRoot))
      Words.push_back((Before + ExportedHeaders + After).str());
    else if (!is_contained({"-w", "-Wno-everything", "-fno-spell-checking"},
                           Flag))
      Words.push_back(Flag.str());
  }
  if (Kind == Language::Cuda) {
    std::vector<std::string> Names;
    for (const VirtualArch &Arch : virtualArchs(Request))
      for (uint32_t Real : Arch.RunsOn)
        Names.push_back(VirtualArch{Real, Arch.Suffix}.name());
    append_values(Words, "-Wno-c++11-narrowing", "-Wno-register",
                  ("-D" + ArchsMacro + "=" + join(Names, ",")).str(),
                  "-include", (ExportedHeaders + "prelude/nvcc.h").str());
  }
  append_range(Words, Flags->ProjectFlags);
  Words.push_back(Request.Path);
  return Words;
}

} // namespace smemlint
