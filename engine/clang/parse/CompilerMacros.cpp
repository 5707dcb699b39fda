#include "engine/clang/parse/CompilerMacros.h"
#include "clang/Lex/ExternalPreprocessorSource.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace smemlint {
namespace {

/// Clang calls itself GCC 4.2, which the C library's headers rely on.
constexpr llvm::StringLiteral HostGccRelease = "12";

enum class Files : uint8_t {
  Libraries,
  Project,
  /// The main file, and the project's .cu and .cuh files. Its other headers may
  /// be a library's, which know what Clang lacks.
  CudaSources
};

/// Gives a macro another value, or none, in some files.
class SwitchedMacro : public PPCallbacks {
public:
  SwitchedMacro(Preprocessor &PP, StringRef Name, Files Where, StringRef Number)
      : PP(PP), Name(PP.getIdentifierInfo(Name)), Where(Where), Number(Number) {
  }

  void FileChanged(SourceLocation Place, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    // A precompiled header gives up its macros only when asked.
    if (Name->isOutOfDate())
      PP.getExternalSource()->updateOutOfDateIdentifier(*Name);
    if (!Usual)
      Usual = PP.getMacroInfo(Name);
    if (!Usual)
      return;
    MacroInfo *Wanted = isSwitched(Place, Kind) ? replacement(Place) : Usual;
    if (Wanted == PP.getMacroInfo(Name))
      return;
    if (Wanted)
      PP.appendDefMacroDirective(Name, Wanted, Place);
    else
      PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator())
                                        UndefMacroDirective(Place));
  }

private:
  bool isSwitched(SourceLocation Place, SrcMgr::CharacteristicKind Kind) const {
    if (SrcMgr::isSystem(Kind) || Where != Files::CudaSources)
      return SrcMgr::isSystem(Kind) == (Where == Files::Libraries);
    const SourceManager &Sources = PP.getSourceManager();
    StringRef Path = Sources.getFilename(Place);
    return Sources.isWrittenInMainFile(Place) ||
           Path.ends_with_insensitive(".cu") ||
           Path.ends_with_insensitive(".cuh");
  }

  MacroInfo *replacement(SourceLocation Place) {
    if (!Replacement && !Number.empty()) {
      Token Value = {};
      Value.startToken();
      Value.setKind(tok::numeric_constant);
      PP.CreateString(Number, Value);
      Replacement = PP.AllocateMacroInfo(Place);
      Replacement->setTokens(Value, PP.getPreprocessorAllocator());
    }
    return Replacement;
  }

  Preprocessor &PP;
  IdentifierInfo *Name;
  const Files Where;
  const StringRef Number;
  MacroInfo *Usual = nullptr, *Replacement = nullptr;
};

} // namespace

void switchCompilerMacros(Preprocessor &PP, bool IsHostPass) {
  auto Switch = [&](StringRef Name, Files Where, StringRef Number = "") {
    PP.addPPCallbacks(std::make_unique<SwitchedMacro>(PP, Name, Where, Number));
  };
  // Libraries that see __NVCC__ use built-ins that Clang does not have.
  Switch("__NVCC__", Files::Libraries);
  // With this, the runtime's headers rename the functions that launch.
  Switch("CUDA_API_PER_THREAD_DEFAULT_STREAM", Files::Libraries);
  Switch("__GNUC__", Files::Project, HostGccRelease);
  Switch("__GNUG__", Files::Project, HostGccRelease);
  Switch("__clang__", Files::CudaSources);
  // Libraries keep __CUDA_ARCH__, so both passes share precompiled headers.
  if (IsHostPass)
    Switch("__CUDA_ARCH__", Files::Project);
}

} // namespace smemlint
