#include "tool/project/TextSummary.h"
#include "engine/clang/lower/KnownNames.h"
#include "engine/clang/text/Lexing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint {
namespace {

/// Guesses from a file's tokens which functions it declares, defines and uses.
class FunctionFinder {
public:
  FunctionFinder(StringRef Text, TextSummary &Result)
      : Text(Text), Result(Result) {}

  void take(const RawToken &Token) {
    StringRef Word = Token.Spelling;
    if (Token.StartsLine) {
      InDirective = Word == "#";
      Keyword = {};
    }
    Result.HasLaunch |= Previous == "<<" && Word == "<";
    if (InDirective)
      takeInDirective(Token);
    else if (Token.IsName)
      takeName(Word);
    else if (Depth > 0)
      takeInBody(Word);
    else if (Word == "(")
      takeParameters();
    else if (Word == "{" || Word == "}" || Word == ";")
      endDeclaration(Word == "{");
    Previous = Word;
  }

private:
  /// What has been seen of the current declaration, outside any function.
  struct Declaration {
    /// Capitals are more likely a macro, so they name the function only if
    /// nothing else takes brackets.
    StringRef LastName, Function, Capitals;
    bool IsStatic = false;
  };

  void takeInDirective(const RawToken &Token) {
    if (!Token.IsName || Keyword == "include")
      return;
    if (Keyword.empty()) {
      Keyword = Token.Spelling;
      SawBranch |= Keyword.starts_with("el");
      return;
    }
    // Portable headers have `#define __global__` for host compilers.
    if (!is_contained({"define", "undef", "ifdef", "ifndef"}, Previous))
      noteCudaName(Token.Spelling);
    Result.Uses.insert(Token.Spelling);
  }

  void noteCudaName(StringRef Name) {
    Result.HasKernel |= Name == "__global__";
    Result.HasShared |= Name == "__shared__";
    Result.HasLaunch |= is_contained(LaunchFunctions, Name);
  }

  void takeName(StringRef Name) {
    noteCudaName(Name);
    if (Depth > 0) {
      Result.Uses.insert(Name);
      return;
    }
    Current.IsStatic |= Name == "static";
    Current.LastName = Name;
  }

  void takeInBody(StringRef Word) {
    Depth += Word == "{";
    if (Word != "}")
      return;
    // The branches of an #if may each open a brace that is closed once. After
    // that, only its column tells which brace ends the function.
    bool IsFirstColumn =
        Text.take_front(Word.data() - Text.data()).ends_with("\n");
    Depth = IsFirstColumn && SawBranch ? 0 : Depth - 1;
  }

  void takeParameters() {
    StringRef &Name =
        any_of(Current.LastName, isLower) ? Current.Function : Current.Capitals;
    if (Name.empty() && !Current.LastName.starts_with("__"))
      Name = Current.LastName;
  }

  void endDeclaration(bool HasBody) {
    Declaration Ended = std::exchange(Current, {});
    if (Ended.Function.empty())
      Ended.Function = Ended.Capitals;
    if (Ended.Function.empty())
      return;
    if (!HasBody) {
      Result.Declares.insert(Ended.Function);
      return;
    }
    Depth = 1;
    SawBranch = false;
    if (Ended.Function == "main")
      Result.HasMain = true;
    else if (!Ended.IsStatic)
      Result.Defines.insert(Ended.Function);
  }

  StringRef Text;
  TextSummary &Result;
  /// The token before this one, and the keyword of the current directive.
  StringRef Previous, Keyword;
  Declaration Current;
  /// Of braces within the current function; 0 outside functions.
  unsigned Depth = 0;
  bool InDirective = false;
  /// The current function has an #else or #elif.
  bool SawBranch = false;
};

std::vector<IncludeDirective> includesOf(StringRef Text) {
  std::vector<IncludeDirective> Includes;
  // Of the latest branch of a conditional.
  bool IsForHipOnly = false, TestsCuda = false;
  for (const Directive &Each : directivesOf(Text)) {
    StringRef Keyword = Each.Keyword, Test = Each.Rest;
    if (!Each.headerName().empty()) {
      Includes.push_back({Each.headerName(), Each.isAngled(), IsForHipOnly});
    } else if (Keyword.starts_with("if") || Keyword.starts_with("el") ||
               Keyword == "endif") {
      IsForHipOnly = (Keyword == "else" && TestsCuda) ||
                     (Keyword != "ifndef" &&
                      (Test.contains("HIP") || Test.contains("ROCM")));
      TestsCuda = Test.contains("CUDA") || Test.contains("NVCC");
    }
  }
  return Includes;
}

} // namespace

bool TextSummary::isForOtherPlatform() const {
  bool NeedsOther = false;
  for (const auto &[Name, IsAngled, IsOptional] : Includes) {
    if (!IsAngled)
      continue;
    if (Name.contains("cuda"))
      return false;
    NeedsOther |=
        !IsOptional && (Name.contains("hip/") || Name.contains("sycl"));
  }
  return NeedsOther;
}

TextSummary summarizeText(StringRef Text) {
  TextSummary Result = {includesOf(Text)};
  FunctionFinder Finder(Text, Result);
  forEachToken(Text, [&](const RawToken &Token) { Finder.take(Token); });
  return Result;
}

const TextSummary &TextSummaries::of(StringRef Path) {
  auto [Entry, IsNew] = Known.try_emplace(Path);
  if (IsNew)
    Entry->second = summarizeText(Sources.text(Path).value_or(""));
  return Entry->second;
}

} // namespace smemlint
