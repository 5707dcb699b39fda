// The clang-tidy module: a check for each of smemlint's, over one shared run.

#include "checks/Checks.h"
#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "tool/base/Paths.h"
#include "tool/tidy/TidyFlags.h"
#include "tool/tidy/UnitLint.h"

using namespace clang;
using namespace clang::tidy;

namespace smemlint {
namespace {

/// What the checks of one translation unit share.
struct UnitRun {
  /// The checks that the user named in full.
  std::vector<const Check *> Demanded;
  /// Set by the first check that needs them.
  std::optional<std::vector<Finding>> Findings;
};

/// Invalid if there is no such file on disk.
CharSourceRange rangeOf(const SourceSpan &Where, SourceManager &Sources) {
  OptionalFileEntryRef Entry =
      Sources.getFileManager().getOptionalFileRef(Where.File);
  if (!Entry || Where.Line == 0)
    return {};
  FileID File = Sources.getOrCreateFileID(*Entry, SrcMgr::C_User);
  auto At = [&](unsigned Line, unsigned Column) {
    return Sources.translateLineCol(File, std::max(Line, Where.Line),
                                    std::max(Column, 1U));
  };
  return CharSourceRange::getCharRange(At(Where.Line, Where.Column),
                                       At(Where.EndLine, Where.EndColumn));
}

class FindingsCheck : public ClangTidyCheck {
public:
  FindingsCheck(const Check *One, ClangTidyContext *Context,
                std::shared_ptr<UnitRun> Shared)
      : ClangTidyCheck(One->Name, Context), One(One), Run(std::move(Shared)) {
    if (StringRef(Context->getOptions().Checks.value_or(""))
            .contains(One->Name))
      Run->Demanded.push_back(One);
  }

  bool isLanguageVersionSupported(const LangOptions &Language) const override {
    return Language.CUDA && !Language.HIP;
  }

  void registerPPCallbacks(const SourceManager &, Preprocessor *Main,
                           Preprocessor *) override {
    Reader = Main;
  }

  void registerMatchers(ast_matchers::MatchFinder *Finder) override {
    Finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &Match) override {
    SourceManager &Sources = *Match.SourceManager;
    if (!Run->Findings)
      if (llvm::Error Failed = lint(Sources).moveInto(Run->Findings.emplace()))
        diag(Sources.getLocForStartOfFile(Sources.getMainFileID()),
             "smemlint did not analyse this file: %0", DiagnosticIDs::Error)
            << toString(std::move(Failed));
    for (const Finding &Found : *Run->Findings)
      if (Found.CheckName == One->Name)
        report(Found, Sources);
  }

private:
  llvm::Expected<std::vector<Finding>> lint(SourceManager &Sources) const {
    llvm::Expected<CompilerFlags> Flags = flagsOf(*Reader);
    if (!Flags)
      return Flags.takeError();
    SmallString<256> File = getCurrentMainFile();
    Sources.getFileManager().makeAbsolutePath(File);
    return lintUnit(resolvePath("/", File), std::move(*Flags), Run->Demanded);
  }

  DiagnosticBuilder say(CharSourceRange Range, StringRef Text,
                        DiagnosticIDs::Level Level) {
    // The text is an argument, since a '%' in it would be read as a format.
    if (Range.isInvalid())
      return diag("%0", Level) << Text;
    return diag(Range.getBegin(), "%0", Level) << Text << Range;
  }

  void report(const Finding &Found, SourceManager &Sources) {
    std::vector<FixItHint> Hints;
    if (Found.Repair)
      for (const Edit &Each : Found.Repair->Edits)
        Hints.push_back(FixItHint::CreateReplacement(
            rangeOf(Each.Where, Sources), Each.Text));
    say(rangeOf(Found.Where, Sources), Found.Message, DiagnosticIDs::Warning)
        << Hints;
    for (const Note &Each : Found.Notes)
      say(rangeOf(Each.Where, Sources), Each.Message, DiagnosticIDs::Note);
  }

  const Check *One;
  std::shared_ptr<UnitRun> Run;
  const Preprocessor *Reader = nullptr;
};

class Module : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &Factories) override {
    // clang-tidy makes the checks anew for each unit, so a run ends with them.
    auto Current = std::make_shared<std::weak_ptr<UnitRun>>();
    for (const Check *One : allChecks())
      Factories.registerCheckFactory(
          One->Name, [One, Current](StringRef, ClangTidyContext *Context) {
            std::shared_ptr<UnitRun> Run = Current->lock();
            if (!Run)
              *Current = Run = std::make_shared<UnitRun>();
            return std::make_unique<FindingsCheck>(One, Context, Run);
          });
  }
};

const ClangTidyModuleRegistry::Add<Module>
    Registration("smemlint", "Finds shared-memory bugs in CUDA code");

} // namespace
} // namespace smemlint
