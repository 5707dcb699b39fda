#include "tool/output/Glyphs.h"
#include "tool/report/LaunchReport.h"
#include "tool/report/Tables.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint {
namespace {

size_t widthOf(StringRef Text) {
  size_t Width = 0;
  for (const Glyph &Each : glyphsOf(Text))
    Width += Each.Width;
  return Width;
}

void writeTable(Table Whole, unsigned Indent, raw_ostream &Out) {
  if (!Whole.Rows.empty()) {
    auto &Titles = *Whole.Rows.emplace(Whole.Rows.begin());
    for (const Table::Heading &Column : Whole.Headings)
      Titles.push_back(Column.Title.str());
  }
  std::vector<size_t> Widths(Whole.Headings.size());
  for (const auto &Row : Whole.Rows)
    for (auto [Width, Cell] : zip(Widths, Row))
      Width = std::max(Width, widthOf(Cell));
  for (const auto &Row : Whole.Rows) {
    std::string Line;
    for (auto [Column, Width, Cell] : zip(Whole.Headings, Widths, Row)) {
      std::string Gap(Width - widthOf(Cell), ' ');
      Line += Column.IsNumeric ? Gap + printable(Cell) : printable(Cell) + Gap;
      Line += "  ";
    }
    Out.indent(Indent) << StringRef(Line).rtrim() << '\n';
  }
  for (const std::string &Line : Whole.Legend)
    Out.indent(Indent) << Line << '\n';
}

} // namespace

void renderLaunches(const Report &Whole, const RenderContext &Context,
                    raw_ostream &Out, bool WithAccesses) {
  if (Whole.Launches.empty()) {
    Out << "No launches were found.\n";
    return;
  }
  writeTable(launchTable(Whole.Launches, Context.Root), 0, Out);
  for (const LaunchSummary &Summary : Whole.Launches) {
    if (!WithAccesses || !Summary.Profile)
      continue;
    std::string Title = describePlace(Summary.Launch.Launch, Context.Root) +
                        ": " + Summary.Launch.Kernel;
    if (!Summary.Profile->Occasion.empty())
      Title += ", " + Summary.Profile->Occasion;
    Out << '\n' << printable(Title) << '\n';
    writeTable(accessTable(*Summary.Profile, Context.Root), 2, Out);
  }
}

void renderBarriers(const Report &Whole, const RenderContext &Context,
                    raw_ostream &Out) {
  if (Whole.Barriers.empty())
    return;
  Out << '\n';
  writeTable(barrierTable(Whole.Barriers, Context.Root), 0, Out);
}

} // namespace smemlint
