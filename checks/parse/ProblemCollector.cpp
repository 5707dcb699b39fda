#include "checks/parse/ProblemCollector.h"
#include "checks/parse/BuiltinHeaders.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace smemlint {
namespace {

std::string absolutePath(const FileManager &Files, const Twine &Path) {
  SmallString<128> Result;
  Path.toVector(Result);
  Files.makeAbsolutePath(Result);
  // ".." stays where it follows a symbolic link, as in /lib/gcc/../../include.
  SmallString<128> Short = Result;
  llvm::sys::path::remove_dots(Short, /*remove_dot_dot=*/true);
  llvm::vfs::FileSystem &Disk = Files.getVirtualFileSystem();
  bool Differs = Short != Result && Disk.exists(Result) && !Disk.exists(Short);
  return std::string(Differs ? Result : Short);
}

SourceSpan spanOf(const SourceManager &Sources, SourceLocation Place) {
  PresumedLoc Where = Sources.getPresumedLoc(Sources.getFileLoc(Place),
                                             /*UseLineDirectives=*/false);
  if (Where.isInvalid() || !Sources.getFileEntryRefForID(Where.getFileID()))
    return {};
  return {absolutePath(Sources.getFileManager(), Where.getFilename()),
          Where.getLine(), Where.getColumn(), Where.getLine(),
          Where.getColumn() + 1};
}

/// Errors that cost no part of the AST, in code that nvcc accepts.
bool isHarmless(unsigned Id) {
  switch (Id) {
  case diag::err_ref_bad_target:
  case diag::err_ref_bad_target_global_initializer:
  case diag::err_capture_bad_target:
  case diag::err_cuda_device_exceptions:
  case diag::err_cuda_vla:
  case diag::err_target_unsupported_type:
    return true;
  default:
    return false;
  }
}

class ErrorLogger : public DiagnosticConsumer {
public:
  ErrorLogger(CompilerInstance &Compiler, ParseLog &Log)
      : Compiler(Compiler), Log(Log) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level < DiagnosticsEngine::Error || isHarmless(Info.getID()))
      return;
    if (Info.getID() == diag::err_cuda_device_kernel_launch_require_rdc)
      Log.NeedsDeviceLaunches = true;

    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    RecoveredError Error{placesOf(Info), std::string(Message)};
    Log.Problems.push_back({projectSpan(Error.Places), Error.Message});
    Log.Errors.push_back(std::move(Error));
  }

private:
  /// Clang's notes leave out a stack that it has shown before, so ask Sema.
  std::vector<SourceLocation> placesOf(const Diagnostic &Info) const {
    std::vector<SourceLocation> Places = {Info.getLocation()};
    if (Compiler.hasSema())
      for (const auto &Step : reverse(Compiler.getSema().CodeSynthesisContexts))
        Places.push_back(Step.PointOfInstantiation);
    llvm::erase_if(Places, [](SourceLocation At) { return At.isInvalid(); });
    return Places;
  }

  /// The innermost place that the user can do something about.
  SourceSpan projectSpan(ArrayRef<SourceLocation> Places) const {
    if (Places.empty())
      return {};
    const SourceManager &Sources = Compiler.getSourceManager();
    for (SourceLocation Place : Places)
      if (!Sources.isInSystemHeader(Place))
        return spanOf(Sources, Place);
    return spanOf(Sources, Places.front());
  }

  CompilerInstance &Compiler;
  ParseLog &Log;
};

class IncludeLogger : public PPCallbacks {
public:
  IncludeLogger(Preprocessor &PP, ParseLog &Log) : PP(PP), Log(Log) {}

  bool FileNotFound(StringRef) override { return true; }

  void InclusionDirective(SourceLocation Hash, const Token &, StringRef Name,
                          bool IsAngled, CharSourceRange NameRange,
                          OptionalFileEntryRef File, StringRef, StringRef,
                          const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (File)
      depend(File->getName());
    if (!File || File->getName().starts_with((BuiltinRoot + "stand-in").str()))
      dependOnAbsence(Hash, Name, IsAngled);
    if (!File)
      Log.Problems.push_back(
          {spanOf(PP.getSourceManager(), NameRange.getBegin()),
           ("'" + Name + "' file not found").str(), /*IsAbsentHeader=*/true});
  }

  void HasInclude(SourceLocation Place, StringRef Name, bool IsAngled,
                  OptionalFileEntryRef File,
                  SrcMgr::CharacteristicKind) override {
    if (File)
      depend(File->getName());
    else if (!PP.getSourceManager().isInSystemHeader(Place))
      dependOnAbsence(Place, Name, IsAngled);
  }

private:
  void depend(const Twine &Path) {
    std::string Absolute = absolutePath(PP.getFileManager(), Path);
    if (!StringRef(Absolute).starts_with(BuiltinRoot))
      Log.Dependencies.insert(std::move(Absolute));
  }

  void dependOnAbsence(SourceLocation From, StringRef Name, bool IsAngled) {
    if (llvm::sys::path::is_absolute(Name))
      return depend(Name);
    const SourceManager &Sources = PP.getSourceManager();
    if (auto Includer = Sources.getFileEntryRefForID(Sources.getFileID(From));
        Includer && !IsAngled)
      depend(Includer->getDir().getName() + "/" + Name);
    for (const DirectoryLookup &Folder :
         PP.getHeaderSearchInfo().search_dir_range())
      depend(Folder.getName() + "/" + Name);
    // Clang drops a folder that does not exist yet from its search path.
    for (const auto &Folder :
         PP.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries)
      if (Folder.Group == frontend::Angled)
        depend(Folder.Path + "/" + Name);
  }

  Preprocessor &PP;
  ParseLog &Log;
};

} // namespace

void logErrors(CompilerInstance &Compiler, ParseLog &Log) {
  Compiler.createDiagnostics(new ErrorLogger(Compiler, Log));
  // After a fatal error Clang instantiates nothing and reports nothing.
  Compiler.getDiagnostics().setFatalsAsError(true);
}

void logIncludes(CompilerInstance &Compiler, ParseLog &Log) {
  Preprocessor &PP = Compiler.getPreprocessor();
  PP.addPPCallbacks(std::make_unique<IncludeLogger>(PP, Log));
}

} // namespace smemlint
