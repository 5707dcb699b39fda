#include "tool/repair/Diff.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace smemlint {
namespace {

constexpr size_t ContextLines = 3;

struct DiffLine {
  /// ' ', '-' or '+'.
  char Mark;
  StringRef Text;
};

/// With their line feeds, which are the only line ends that git knows.
std::vector<StringRef> linesOf(StringRef Text) {
  std::vector<StringRef> Lines;
  for (; !Text.empty(); Text = Text.drop_front(Lines.back().size()))
    Lines.push_back(
        Text.take_front(std::min(Text.find('\n'), Text.size() - 1) + 1));
  return Lines;
}

/// The fewest lines to skip on each side to reach two that are equal. Repairs
/// are small, so the nearest match is found quickly and is nearly always best.
std::pair<size_t, size_t> nextMatch(ArrayRef<StringRef> Old,
                                    ArrayRef<StringRef> New) {
  for (size_t Distance = 0; Distance < Old.size() + New.size(); ++Distance)
    for (size_t I = 0; I <= Distance && I < Old.size(); ++I)
      if (size_t J = Distance - I; J < New.size() && Old[I] == New[J])
        return {I, J};
  return {Old.size(), New.size()};
}

std::vector<DiffLine> compare(ArrayRef<StringRef> Old,
                              ArrayRef<StringRef> New) {
  std::vector<DiffLine> Lines;
  while (!Old.empty() || !New.empty()) {
    auto [Removed, Added] = nextMatch(Old, New);
    for (; Removed > 0; --Removed)
      Lines.push_back({'-', Old.consume_front()});
    for (; Added > 0; --Added)
      Lines.push_back({'+', New.consume_front()});
    if (!Old.empty() && !New.empty()) {
      Lines.push_back({' ', Old.consume_front()});
      New = New.drop_front();
    }
  }
  return Lines;
}

void writeName(raw_ostream &Out, StringRef Side, StringRef Path) {
  auto NeedsEscape = [](unsigned char C) {
    return C < ' ' || C == '"' || C == '\\';
  };
  if (none_of(Path, NeedsEscape)) {
    Out << Side << Path << (Path.contains(' ') ? "\t\n" : "\n");
    return;
  }
  Out << '"' << Side;
  for (char C : Path)
    if (NeedsEscape(C))
      Out << format("\\%03o", C);
    else
      Out << C;
  Out << "\"\n";
}

size_t countWithout(ArrayRef<DiffLine> Lines, char Mark) {
  return count_if(Lines,
                  [&](const DiffLine &Line) { return Line.Mark != Mark; });
}

void writeHunk(raw_ostream &Out, ArrayRef<DiffLine> Lines, size_t Begin,
               size_t End) {
  ArrayRef<DiffLine> Hunk = Lines.slice(Begin, End - Begin);
  Out << "@@";
  for (auto [Side, Other] : {std::pair('-', '+'), std::pair('+', '-')}) {
    size_t Count = countWithout(Hunk, Other);
    Out << ' ' << Side
        << countWithout(Lines.take_front(Begin), Other) + (Count > 0) << ','
        << Count;
  }
  Out << " @@\n";
  for (const auto &[Mark, Text] : Hunk)
    Out << Mark << Text
        << (Text.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

} // namespace

std::string unifiedDiff(StringRef RelativePath, StringRef Old, StringRef New) {
  if (Old == New)
    return "";
  std::string Text;
  raw_string_ostream Out(Text);
  writeName(Out << "--- ", "a/", RelativePath);
  writeName(Out << "+++ ", "b/", RelativePath);
  std::vector<DiffLine> Lines = compare(linesOf(Old), linesOf(New));
  for (size_t First = 0; First < Lines.size(); ++First) {
    if (Lines[First].Mark == ' ')
      continue;
    size_t Last = First;
    for (size_t I = First; I < Lines.size() && I <= Last + 2 * ContextLines + 1;
         ++I)
      if (Lines[I].Mark != ' ')
        Last = I;
    writeHunk(Out, Lines, First - std::min(First, ContextLines),
              std::min(Last + 1 + ContextLines, Lines.size()));
    First = Last;
  }
  return Text;
}

} // namespace smemlint
