#include "tool/project/Sketch.h"
#include "engine/clang/lower/KnownNames.h"
#include "engine/clang/parse/Names.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint {
namespace {

class Scanner {
public:
  explicit Scanner(StringRef Text) : Rest(Text) {}

  Sketch scan() {
    while (!Rest.empty())
      step();
    return std::move(Result);
  }

private:
  /// What has been seen of the current declaration, outside any function.
  struct Declaration {
    /// Capitals are more likely a macro, so they name the function only if
    /// nothing else takes brackets.
    StringRef LastName, Function, Capitals;
    bool IsStatic = false;
  };

  void step() {
    char C = Rest.front();
    bool IsFirstColumn = std::exchange(AtLineStart, C == '\n');
    if (isDigit(C))
      Rest = Rest.drop_while(
          [](char Next) { return isNamePart(Next) || Next == '\''; });
    else if (isNamePart(C))
      takeName();
    else if (C == '"' || C == '\'')
      skipQuoted(C);
    else if (C == '/' && Rest.starts_with("//"))
      Rest = Rest.substr(Rest.find('\n'));
    else if (C == '/' && Rest.consume_front("/*"))
      Rest = Rest.split("*/").second;
    else if (C == '\\')
      Rest = Rest.substr(Rest.starts_with("\\\r\n") ? 3 : 2);
    else if (C == '<' && Rest.consume_front("<<"))
      Result.HasLaunch |= Rest.ltrim(' ').starts_with("<");
    else
      takePunctuation(C, IsFirstColumn);
  }

  void skipQuoted(char Quote) {
    size_t End = 1;
    while (End < Rest.size() && Rest[End] != Quote && Rest[End] != '\n')
      End += Rest[End] == '\\' ? 2 : 1;
    Rest = Rest.substr(End);
    Rest.consume_front(StringRef(&Quote, 1));
  }

  void takeName() {
    StringRef Name = Rest.take_while(isNamePart);
    Rest = Rest.drop_front(Name.size());
    if (Name == "R" && Rest.consume_front("\"")) {
      Rest = Rest.split((")" + Rest.split('(').first + "\"").str()).second;
      return;
    }
    if (Name.starts_with("__")) {
      // Portable headers define these away for host compilers.
      Result.HasKernel |= Name == "__global__" && !IsMacroName;
      Result.HasShared |= Name == "__shared__" && !IsMacroName;
    } else if (Name.starts_with("cuda")) {
      Result.HasLaunch |= is_contained(LaunchFunctions, Name);
    }
    IsMacroName = false;
    if (InDirective || Depth > 0) {
      Result.Uses.insert(Name);
      return;
    }
    Current.IsStatic |= Name == "static";
    Current.LastName = Name;
  }

  void takePunctuation(char C, bool IsFirstColumn) {
    Rest = Rest.drop_front();
    if (C == '\n')
      InDirective = false;
    if (InDirective)
      return;
    if (C == '#') {
      takeDirective();
    } else if (Depth > 0) {
      // The branches of an #if may each open a brace that is closed once.
      if (C == '}')
        Depth = IsFirstColumn && SawBranch ? 0 : Depth - 1;
      Depth += C == '{';
    } else if (C == '(') {
      StringRef &Name = any_of(Current.LastName, isLower) ? Current.Function
                                                          : Current.Capitals;
      if (Name.empty() && !Current.LastName.starts_with("__"))
        Name = Current.LastName;
    } else if (C == '{' || C == '}' || C == ';') {
      endDeclaration(C == '{');
    }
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

  void takeDirective() {
    InDirective = true;
    Rest = Rest.ltrim(" \t");
    StringRef Keyword = Rest.take_while(isNamePart);
    Rest = Rest.drop_front(Keyword.size()).ltrim(" \t");
    SawBranch |= Keyword.starts_with("el");
    IsMacroName = is_contained({"define", "undef", "ifdef", "ifndef"}, Keyword);
    if (Keyword.starts_with("if") || Keyword.starts_with("el") ||
        Keyword == "endif") {
      StringRef Test = Rest.take_until([](char C) { return C == '\n'; });
      IsForHipOnly = (Keyword == "else" && TestsCuda) ||
                     (Keyword != "ifndef" &&
                      (Test.contains("HIP") || Test.contains("ROCM")));
      TestsCuda = Test.contains("CUDA") || Test.contains("NVCC");
    }
    bool IsAngled = Rest.starts_with("<");
    if (Keyword != "include" || (!IsAngled && !Rest.starts_with("\"")))
      return;
    StringRef Name = Rest.slice(1, Rest.find_first_of("\">\n", 1));
    Rest = Rest.substr(Rest.find('\n'));
    if (!Name.empty())
      Result.Includes.push_back({Name, IsAngled, IsForHipOnly});
  }

  StringRef Rest;
  Sketch Result;
  Declaration Current;
  /// Of braces within the current function; 0 outside functions.
  unsigned Depth = 0;
  bool AtLineStart = true, InDirective = false, IsMacroName = false;
  bool SawBranch = false;
  /// Of the latest branch of a conditional.
  bool IsForHipOnly = false, TestsCuda = false;
};

} // namespace

bool Sketch::isForOtherPlatform() const {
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

Sketch sketchOf(StringRef Text) { return Scanner(Text).scan(); }

const Sketch &Sketches::of(StringRef Path) {
  auto [Entry, IsNew] = Known.try_emplace(Path);
  if (IsNew)
    Entry->second = sketchOf(Sources.text(Path).value_or(""));
  return Entry->second;
}

} // namespace smemlint
