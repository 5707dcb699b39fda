#include "engine/finding/Names.h"
#include "tool/output/Formats.h"
#include "tool/output/Glyphs.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace smemlint {
namespace {

/// Of a longer line, only this many characters around the caret are shown.
constexpr size_t WidestSnippet = 160;

raw_ostream::Colors colourOf(Severity Level) {
  constexpr raw_ostream::Colors Colours[] = {
      raw_ostream::CYAN, raw_ostream::MAGENTA, raw_ostream::RED};
  return Colours[static_cast<size_t>(Level)];
}

bool contains(const SourceSpan &Outer, const SourceSpan &Inner) {
  return Outer.File == Inner.File && Outer.Line == Inner.Line &&
         Outer.Column <= Inner.Column &&
         std::pair(Inner.EndLine, Inner.EndColumn) <=
             std::pair(Outer.EndLine, Outer.EndColumn);
}

class TextWriter {
public:
  TextWriter(const RenderContext &Context, raw_ostream &Out)
      : Context(Context), Out(Out) {}

  void write(const Finding &Found) {
    Underlined = {};
    writeMessage(Found.Where, Found.Level,
                 Found.Message + " [" + Found.CheckName + "]",
                 /*IsPrimary=*/true);
    for (const Note &Each : Found.Notes)
      writeMessage(Each.Where, Severity::Note, Each.Message);
    if (Found.Repair && !Found.Repair->Edits.empty())
      writeMessage(Found.Repair->Edits.front().Where, Severity::Note,
                   "fix: " + Found.Repair->Title);
  }

private:
  void writeMessage(const SourceSpan &Where, Severity Level, StringRef Message,
                    bool IsPrimary = false) {
    Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
    if (!Where.File.empty())
      Out << printable(describePlace(Where, Context.Root)) << ": ";
    Out.changeColor(colourOf(Level), /*Bold=*/true);
    Out << severityName(Level) << ": ";
    Out.resetColor();
    if (IsPrimary)
      Out.changeColor(raw_ostream::SAVEDCOLOR, /*Bold=*/true);
    Out << printable(Message);
    Out.resetColor() << '\n';
    if (!contains(Underlined, Where))
      writeSnippet(Where);
  }

  void writeSnippet(const SourceSpan &Where) {
    StringRef Line = Context.Sources.line(Where.File, Where.Line);
    if (Line.empty())
      return;
    Underlined = Where;
    size_t Begin = std::max(Where.Column, 1U) - 1;
    size_t End = Where.EndLine > Where.Line ? Line.size()
                                            : std::max(Where.EndColumn, 1U) - 1;

    std::string Code;
    size_t Indent = 0, Marked = 0;
    for (const Glyph &Each : glyphsAround(Line, Begin, WidestSnippet)) {
      Code += Each.Shown;
      if (Each.OffsetBytes < Begin)
        Indent += Each.Width;
      else if (Each.OffsetBytes < End)
        Marked += Each.Width;
    }

    std::string Number = std::to_string(Where.Line);
    unsigned Gutter = std::max<unsigned>(5, Number.size() + 1);
    Out << right_justify(Number, Gutter) << " | " << Code << '\n';
    Out.indent(Gutter) << " | ";
    Out.indent(Indent).changeColor(raw_ostream::GREEN, /*Bold=*/true);
    Out << '^' << std::string(std::max<size_t>(Marked, 1) - 1, '~');
    Out.resetColor() << '\n';
  }

  const RenderContext &Context;
  raw_ostream &Out;
  /// The last snippet, which a note within it need not repeat.
  SourceSpan Underlined;
};

} // namespace

void renderText(const Report &Whole, const RenderContext &Context,
                raw_ostream &Out) {
  TextWriter Writer(Context, Out);
  for (const Finding &Found : Whole.Findings)
    Writer.write(Found);
}

} // namespace smemlint
