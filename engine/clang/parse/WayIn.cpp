#include "engine/clang/parse/WayIn.h"
#include "engine/clang/parse/Dialect.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint {
namespace {

using Branch = TextConditional::Branch;

/// Each run of the preprocessor takes a few hundredths of a second.
constexpr size_t MaxPreprocessorRuns = 24;

/// One of each generation, in the order of trial. A suffix only adds features.
constexpr std::pair<uint32_t, char> CandidateArchs[] = {
    {90, 'a'}, {100, 'a'}, {120, 'a'}, {80, 0}, {75, 0}, {70, 0}, {60, 0}};

/// The branches of \p Whole up to the one that holds \p Line.
ArrayRef<Branch> branchesUpTo(const TextConditional &Whole, unsigned Line) {
  return ArrayRef(Whole.Branches).take_while([&](const Branch &Each) {
    return Each.Line < Line;
  });
}

/// Whether the name at \p Position of a directive is under `!` or `#ifndef`.
bool isNegated(ArrayRef<TextToken> Directive, size_t Position) {
  StringRef Before;
  do
    Before = Directive[--Position].Spelling;
  while (Before == "(" || Before == "defined");
  return Before == "!" || Before.ends_with("ndef");
}

struct Wish {
  StringRef Macro;
  /// The line needs the macro to be defined and not 0, or else the opposite.
  bool IsOn;
};

/// What the tests on the way to \p Line seem to ask of each macro.
std::vector<Wish> wishesOf(const SkippedLine &Line) {
  std::vector<Wish> Wishes;
  for (const TextConditional *Whole : Line.Conditionals) {
    ArrayRef<Branch> Branches = branchesUpTo(*Whole, Line.Where.Line);
    for (const Branch &Each : Branches)
      for (auto [Position, Token] : drop_begin(enumerate(Each.Directive)))
        if (Token.IsName && Token.Spelling != "defined")
          Wishes.push_back(
              {Token.Spelling, isNegated(Each.Directive, Position) !=
                                   (&Each == &Branches.back())});
  }
  return Wishes;
}

} // namespace

const Branch &SkippedLine::branch() const {
  return branchesUpTo(*Conditionals.front(), Where.Line).back();
}

const Branch &SkippedLine::innermostBranch() const {
  return branchesUpTo(*Conditionals.back(), Where.Line).back();
}

bool SkippedLine::isNotForNvcc() const {
  auto IsForOther = [](const Wish &Each) {
    return Each.IsOn && selectsOtherPlatform(Each.Macro);
  };
  bool HasAlternative = false;
  for (const TextConditional *Whole : Conditionals) {
    const Branch &Own = branchesUpTo(*Whole, Where.Line).back();
    if (Own.text() == "#if 0")
      return true;
    HasAlternative |= mentions(Own.Directive, "||");
  }
  return !HasAlternative && any_of(wishesOf(*this), IsForOther);
}

std::optional<SkippedLine> WayIn::skipped(const SourceSpan &Where) const {
  const SkippedLines *Skip = File.Seen.skipAround(Where.File, Where.Line);
  if (!Skip)
    return std::nullopt;
  SkippedLine Line = {Where};
  for (const TextConditional &Whole : Text.conditionals(Where.File))
    if (Whole.encloses(Where.Line) &&
        branchesUpTo(Whole, Where.Line).back().Line >= Skip->After)
      Line.Conditionals.push_back(&Whole);
  if (Line.Conditionals.empty())
    return std::nullopt;
  return Line;
}

bool WayIn::dependsOnArch(const SkippedLine &Line) const {
  return any_of(File.ArchDependent, [&](const SourceSpan &Span) {
    return Span.Line <= Line.Where.Line && Line.Where.Line <= Span.EndLine &&
           Span.File == Line.Where.File;
  });
}

bool WayIn::shows(const std::vector<std::string> &Flags,
                  const SkippedLine &Line) {
  auto Known = Tried.find(Flags);
  if (Known == Tried.end()) {
    if (Tried.size() == MaxPreprocessorRuns)
      return false;
    Known = Tried.emplace(Flags, File.LinesWith(Flags)).first;
  }
  return Known->second.has(Line.Where.File, Line.Where.Line);
}

std::optional<VirtualArch> WayIn::archFor(const SkippedLine &Line,
                                          ArchSearch Among) {
  if (!dependsOnArch(Line))
    return std::nullopt;
  VirtualArch Parsed = parsedArch(Request);
  for (auto [Number, Suffix] : CandidateArchs) {
    VirtualArch Other = {Number, Suffix};
    if (Other.name() != Parsed.name() &&
        (Among == ArchSearch::Any || Number >= Parsed.Number) &&
        shows(flagsToChangeArch(Parsed, Other), Line))
      return Other;
  }
  return std::nullopt;
}

std::string WayIn::flagsFor(const SkippedLine &Line) {
  std::vector<std::string> All;
  for (auto [Macro, IsOn] : wishesOf(Line)) {
    // The compiler's own macros are not the user's to set.
    if (Macro.starts_with("_") || selectsOtherPlatform(Macro))
      continue;
    std::string Flag = ((IsOn ? "-D" : "-U") + Macro).str();
    if (shows({Flag}, Line))
      return Flag;
    // The project may give the macro a default under #ifndef.
    if (std::string Zero = ("-D" + Macro + "=0").str();
        !IsOn && shows({Zero}, Line))
      return Zero;
    if (!is_contained(All, Flag))
      All.push_back(std::move(Flag));
  }
  return All.size() > 1 && shows(All, Line) ? join(All, " ") : "";
}

std::string WayIn::describe(const VirtualArch &Needed) {
  return "is compiled only for another architecture; add --arch=" +
         Needed.name();
}

std::string WayIn::describe(const SkippedLine &Line, StringRef Flags) {
  const Branch &First = Line.Conditionals.front()->Branches.front();
  std::string Cause =
      &First == &Line.branch()
          ? "is left out by '" + First.text() + "'"
          : "is in a branch of '" + First.text() + "' that is left out";
  if (Flags.empty())
    return Cause + "; change the macros that it tests, in the source or with "
                   "-- -DNAME=VALUE";
  return Cause + "; add -- " + Flags.str();
}

} // namespace smemlint
