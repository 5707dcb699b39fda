#include "tool/tidy/TidyFlags.h"
#include "engine/clang/parse/Toolkit.h"
#include "tool/base/Paths.h"
#include "tool/project/ClangCommand.h"
#include "clang/Basic/OffloadArch.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace smemlint {
namespace {

using Words = std::vector<std::string>;

void addFolders(Words &To, const HeaderSearchOptions &Search) {
  // The driver's own folders come last, from one of its resources onward.
  bool AreDrivers = false;
  for (const HeaderSearchOptions::Entry &Folder : Search.UserEntries) {
    StringRef Path = Folder.Path;
    AreDrivers |= isWithin(Search.ResourceDir, Path);
    if (holdsToolkitHeaders(Path))
      llvm::append_values(To, "--cuda-path",
                          llvm::sys::path::parent_path(Path.rtrim('/')).str());
    if (AreDrivers || Path.contains(ExportedHeadersMark))
      continue;
    const char *Flag = Folder.Group == frontend::Angled   ? "-I"
                       : Folder.Group == frontend::Quoted ? "-iquote"
                                                          : "-isystem";
    llvm::append_values(To, Flag, Folder.Path);
  }
}

void addMacros(Words &To, const PreprocessorOptions &Options) {
  for (const auto &[Definition, IsUndefined] : Options.Macros) {
    StringRef Name = StringRef(Definition).split('=').first;
    if (Name == "__CUDACC_RDC__")
      To.emplace_back("-fgpu-rdc");
    // The driver or `clang-commands` made these, and the parse makes its own.
    if (!Name.starts_with("__CUDA_ARCH") && !Name.starts_with("__GCC_") &&
        !Name.starts_with("SMEMLINT_"))
      llvm::append_values(To, IsUndefined ? "-U" : "-D", Definition);
  }
  for (const std::string &Header : Options.MacroIncludes)
    llvm::append_values(To, "-imacros", Header);
  for (StringRef Header : Options.Includes)
    if (!Header.starts_with("__clang_") &&
        !Header.contains(ExportedHeadersMark))
      llvm::append_values(To, "-include", Header.str());
}

std::optional<StringRef> macroValue(const PreprocessorOptions &Options,
                                    StringRef Name) {
  for (StringRef Definition : llvm::make_first_range(Options.Macros))
    if (Definition.split('=').first == Name)
      return Definition.split('=').second;
  return std::nullopt;
}

/// Clang's default says nothing about where the code must run.
StringRef namedArchs(const Preprocessor &Reader) {
  StringRef Target = Reader.getTargetInfo().getTargetOpts().CPU;
  return macroValue(Reader.getPreprocessorOpts(), ArchsMacro)
      .value_or(Target == OffloadArchToString(OffloadArch::CudaDefault)
                    ? ""
                    : Target);
}

} // namespace

llvm::Expected<CompilerFlags> flagsOf(const Preprocessor &Reader) {
  const LangOptions &Language = Reader.getLangOpts();
  Words All = {"-xcuda", "-arch", namedArchs(Reader).str()};
  if (Language.CPlusPlus20)
    All.emplace_back(Language.CPlusPlus23 ? "-std=c++23" : "-std=c++20");
  if (Language.GPURelocatableDeviceCode)
    All.emplace_back("-fgpu-rdc");
  addFolders(All, Reader.getHeaderSearchInfo().getHeaderSearchOpts());
  addMacros(All, Reader.getPreprocessorOpts());

  SmallString<256> Folder(".");
  Reader.getFileManager().makeAbsolutePath(Folder);
  llvm::Expected<CompilerFlags> Flags = translateFlags(All, Folder);
  if (Flags && macroValue(Reader.getPreprocessorOpts(), "SMEMLINT_NO_TOOLKIT"))
    Flags->Toolkit = "none";
  return Flags;
}

} // namespace smemlint
