#include "tool/repair/Patch.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace smemlint {

static std::optional<size_t> offsetOf(SourceFiles &Sources, StringRef File,
                                      unsigned Line, unsigned Column) {
  std::optional<StringRef> Text = Sources.text(File);
  const std::vector<StringRef> &Lines = Sources.lines(File);
  if (!Text || Line < 1 || Line > Lines.size() || Column < 1 ||
      Column > Lines[Line - 1].size() + 1)
    return std::nullopt;
  return Lines[Line - 1].data() - Text->data() + Column - 1;
}

bool Patch::add(const Fix &Repair) {
  auto Grown = Files;
  for (const auto &[Where, Text] : Repair.Edits) {
    auto Begin = offsetOf(Sources, Where.File, Where.Line, Where.Column);
    auto End = offsetOf(Sources, Where.File, Where.EndLine, Where.EndColumn);
    if (!Begin || !End || *End < *Begin)
      return false;
    if (auto It = Files.find(Where.File); It != Files.end())
      for (const Replacement &Earlier : It->second)
        if (Earlier.Begin <= *End && *Begin <= Earlier.End)
          return false;
    Grown[Where.File].push_back({*Begin, *End, Text});
  }
  for (std::vector<Replacement> &Edits : make_second_range(Grown)) {
    stable_sort(Edits, [](const Replacement &A, const Replacement &B) {
      return std::tie(A.Begin, A.End) < std::tie(B.Begin, B.End);
    });
    for (size_t I = 1; I < Edits.size(); ++I)
      if (Edits[I].Begin < Edits[I - 1].End)
        return false;
  }
  Files = std::move(Grown);
  return true;
}

std::string Patch::textOf(const std::string &File) const {
  StringRef Old = *Sources.text(File);
  std::string New;
  size_t Copied = 0;
  for (const Replacement &Each : Files.at(File)) {
    New += Old.slice(Copied, Each.Begin);
    New += Each.Text;
    Copied = Each.End;
  }
  return New.append(Old.drop_front(Copied));
}

SourceFiles::Overlay Patch::texts() const {
  SourceFiles::Overlay Texts;
  for (const std::string &File : make_first_range(Files))
    Texts[File] = textOf(File);
  return Texts;
}

SourceSpan Patch::originOf(const SourceSpan &Where) const {
  auto It = Files.find(Where.File);
  if (It == Files.end())
    return {Where.File, Where.Line, Where.Column};
  SourceFiles Patched(SourceFiles::Overlay{{Where.File, textOf(Where.File)}});
  size_t Offset =
      offsetOf(Patched, Where.File, Where.Line, Where.Column).value_or(0);
  for (const Replacement &Each : It->second) {
    if (Offset < Each.Begin + Each.Text.size()) {
      Offset = std::min(Offset, Each.Begin);
      break;
    }
    Offset = Offset - Each.Text.size() + (Each.End - Each.Begin);
  }
  const char *Place = Sources.text(Where.File)->data() + Offset;
  const std::vector<StringRef> &Lines = Sources.lines(Where.File);
  auto Next = partition_point(
      Lines, [&](StringRef Line) { return Line.data() <= Place; });
  return {Where.File, unsigned(Next - Lines.begin()),
          unsigned(Place - std::prev(Next)->data() + 1)};
}

} // namespace smemlint
