#include "tool/gate/FaultPrints.h"
#include "engine/clang/text/Lexing.h"
#include "engine/finding/Occurrences.h"
#include "tool/base/Digest.h"
#include "tool/base/Paths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint {
namespace {

/// Hex digits of a Context, which needs to tell only a few faults apart.
constexpr size_t ContextDigits = 8;

class Printer {
public:
  Printer(StringRef Root, SourceFiles &Sources)
      : Root(Root), Sources(Sources) {}

  std::string identity(const Finding &Of, const FaultSite &Site) {
    auto Name = [&](const SourceSpan &Where) -> std::string {
      if (Where.File.empty())
        return "";
      return relativePath(Root, Where.File) + ":" +
             (Where == Of.Evidence.Launch ? launchCode(Where) : code(Where));
    };
    // Either access of a race may be the one that runs first.
    std::string First = Name(Site.Where), Second = Name(Site.Other);
    return digest(join_items('\n', Site.CheckName, kernelOf(Of), Site.Object,
                             std::min(First, Second), std::max(First, Second),
                             Name(launchAtFault(Of))));
  }

  std::string context(const Finding &Of, const FaultSite &Site) {
    std::string Text =
        code(Site.Where == Of.Evidence.Launch ? Site.Where : launchAtFault(Of));
    for (const SourceSpan &Call : Site.Calls)
      Text += '\n' + code(Call);
    return digest(Text).substr(0, ContextDigits);
  }

private:
  /// The tokens of \p Where, or of its line if it has no extent.
  std::string code(const SourceSpan &Where, bool KeepsNumbers = true) {
    if (Where.File.empty())
      return "";
    auto Begin = Sources.offsetOf(Where.File, {Where.Line, Where.Column}),
         End = Sources.offsetOf(Where.File, {Where.EndLine, Where.EndColumn});
    std::string Text(Begin && End && *Begin < *End
                         ? Sources.text(Where.File)->slice(*Begin, *End)
                         : Sources.line(Where.File, Where.Line));
    std::string Tokens;
    forEachToken(Text, [&](const RawToken &Token) {
      bool IsMasked = !KeepsNumbers && isDigit(Token.Spelling.front());
      Tokens += IsMasked ? "0" : Token.Spelling;
    });
    return Tokens;
  }

  /// Without its numbers, and without the kernel's arguments.
  std::string launchCode(const SourceSpan &Where) {
    std::string Tokens = code(Where, /*KeepsNumbers=*/false);
    return StringRef(Tokens).rsplit(">>>").first.str();
  }

  StringRef Root;
  SourceFiles &Sources;
};

/// What makes two sites one fault within a run, whichever check named them.
auto placesOf(const Finding &Of, const FaultSite &Site) {
  return std::tuple(Of.Kind, Of.Evidence.KernelDefinition, kernelOf(Of),
                    launchAtFault(Of), std::min(Site.Where, Site.Other),
                    std::max(Site.Where, Site.Other), Site.Object, Site.Calls);
}

} // namespace

std::vector<FaultPrint> faultPrints(ArrayRef<Finding> Findings, StringRef Root,
                                    SourceFiles &Sources) {
  Printer Print(Root, Sources);
  std::vector<FaultPrint> Faults;
  std::map<decltype(placesOf({}, {})), size_t> Positions;
  for (const Finding *One : occurrencesOf(Findings)) {
    for (FaultSite &Site : sitesOf(*One)) {
      auto [Position, IsNew] =
          Positions.try_emplace(placesOf(*One, Site), Faults.size());
      if (IsNew)
        Faults.push_back({Print.identity(*One, Site), Print.context(*One, Site),
                          One->IsPossible});
      FaultPrint &Fault = Faults[Position->second];
      Fault.IsPossible &= One->IsPossible;
      Fault.Holders.emplace_back(One, std::move(Site));
    }
  }
  return Faults;
}

} // namespace smemlint
