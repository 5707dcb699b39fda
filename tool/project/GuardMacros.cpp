#include "tool/project/GuardMacros.h"
#include "engine/clang/parse/Flags.h"
#include "engine/clang/text/Lexing.h"
#include "engine/clang/text/TextIndex.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace smemlint {
namespace {

using Tokens = ArrayRef<TextToken>;
/// A test passes if any of these macros is defined as 1.
using Alternatives = SmallVector<StringRef, 2>;

std::vector<Tokens> splitAt(Tokens Test, StringRef Operator) {
  std::vector<Tokens> Parts;
  for (; !Test.empty();
       Test = Test.drop_front(std::min(Test.size(), Parts.back().size() + 1)))
    Parts.push_back(Test.take_until(
        [&](const TextToken &Token) { return Token.Spelling == Operator; }));
  return Parts;
}

/// The macro of `X`, `defined(X)` or `X == 1`; empty for any other test.
StringRef macroOf(Tokens Term) {
  SmallVector<StringRef> Words;
  for (const TextToken &Token : Term)
    if (!is_contained({"(", ")", "defined"}, Token.Spelling))
      Words.push_back(Token.Spelling);
  bool IsPlain = Words.size() == 1 ||
                 (Words.size() == 3 && Words[1] == "==" && Words[2] == "1");
  return IsPlain && !Words[0].starts_with("0") && !Words[0].starts_with("1")
             ? Words[0]
             : "";
}

/// What the tests around all the kernels and functions of \p Text ask for.
std::vector<Alternatives> guardsOf(StringRef Text) {
  TextIndex Index(Text);
  std::vector<Alternatives> Guards;
  for (const TextConditional &Whole : Index.conditionals()) {
    Tokens Test = Whole.Branches.front().Directive;
    unsigned FirstBranchEnd =
        Whole.Branches.size() > 1 ? Whole.Branches[1].Line : Whole.EndLine;
    auto IsInside = [&](const TextDefinition &Each) {
      return Each.Kind != TextDefinition::Function ||
             (Whole.encloses(Each.Name.Line) &&
              (Each.Name.Line < FirstBranchEnd ||
               !mentions(Each.Head, "__global__")));
    };
    auto IsKernel = [](const TextDefinition &Each) {
      return mentions(Each.Head, "__global__");
    };
    if (Test.front().Spelling == "ifndef" ||
        !all_of(Index.definitions(), IsInside) ||
        none_of(Index.definitions(), IsKernel))
      continue;
    for (Tokens Needed : splitAt(Test.drop_front(), "&&")) {
      Alternatives Macros;
      for (Tokens Term : splitAt(Needed, "||"))
        Macros.push_back(macroOf(Term));
      Guards.push_back(std::move(Macros));
    }
  }
  return Guards;
}

/// The compiler or a library may define it, or else the test is of another
/// sort.
bool isNotTheBuilds(StringRef Macro) {
  return Macro.empty() || Macro.starts_with("_") || Macro.contains("VERSION") ||
         Macro.ends_with("_MAJOR") || Macro.starts_with("WIN32");
}

class GuardFinder {
public:
  GuardFinder(SourceFiles &Sources, TextSummaries &Texts)
      : Sources(Sources), Texts(Texts) {}

  std::vector<StringRef> macrosFor(const SourceUnit &Unit) {
    std::vector<StringRef> Macros;
    for (const std::string &File : Unit.Reads)
      for (Alternatives Any : guardsIn(File)) {
        erase_if(Any, selectsOtherPlatform);
        if (!Any.empty() && none_of(Any, [&](StringRef Macro) {
              return isNotTheBuilds(Macro) || decides(Unit, Macro);
            }))
          Macros.push_back(Any.front());
      }
    return Macros;
  }

  /// Whether the flags or the files of \p Unit have a say in \p Macro.
  bool decides(const SourceUnit &Unit, StringRef Macro) {
    for (auto [Flag, Value] : splitFlags(Unit.Request.Flags))
      if ((Flag == "-D" || Flag == "-U") && Value.split('=').first == Macro)
        return true;
    return any_of(Unit.Reads, [&](StringRef File) {
      return definedIn(File).contains(Macro);
    });
  }

private:
  const std::vector<Alternatives> &guardsIn(StringRef File) {
    auto [Known, IsNew] = Guards.try_emplace(File);
    if (IsNew && Texts.of(File).HasKernel)
      Known->second = guardsOf(Sources.text(File).value_or(""));
    return Known->second;
  }

  /// A default of 0 under #ifndef leaves the macro to the build.
  const DenseSet<StringRef> &definedIn(StringRef File) {
    auto [Known, IsNew] = Defined.try_emplace(File);
    if (!IsNew)
      return Known->second;
    Directive Previous;
    for (const Directive &Each :
         directivesOf(Sources.text(File).value_or(""))) {
      bool IsOffByDefault =
          Previous.Keyword == "ifndef" && Previous.Operand == Each.Operand &&
          Each.Rest.drop_front(Each.Operand.size()).trim() == "0";
      if (Each.Keyword == "define" && !IsOffByDefault)
        Known->second.insert(Each.Operand);
      Previous = Each;
    }
    return Known->second;
  }

  SourceFiles &Sources;
  TextSummaries &Texts;
  StringMap<std::vector<Alternatives>> Guards;
  StringMap<DenseSet<StringRef>> Defined;
};

} // namespace

void defineGuardMacros(ArrayRef<SourceUnit *> Units, SourceFiles &Sources,
                       TextSummaries &Texts) {
  GuardFinder Finder(Sources, Texts);
  std::map<StringRef, StringSet<>> FilesReadWith;
  for (const SourceUnit *Unit : Units)
    for (StringRef Macro : Finder.macrosFor(*Unit))
      FilesReadWith[Macro].insert_range(Unit->Reads);
  for (SourceUnit *Unit : Units)
    for (const auto &[Macro, Files] : FilesReadWith)
      if (any_of(Unit->Reads,
                 [&](StringRef File) { return Files.contains(File); }) &&
          !Finder.decides(*Unit, Macro)) {
        Unit->Request.Flags.push_back(("-D" + Macro).str());
        Unit->InferredFlags.push_back(Unit->Request.Flags.back());
      }
}

} // namespace smemlint
