// Workflow commands, which GitHub Actions turns into annotations.

#include "engine/finding/Names.h"
#include "tool/base/Json.h"
#include "tool/base/Paths.h"
#include "tool/output/Formats.h"
#include "tool/output/Glyphs.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint {
namespace {

/// The runner decodes only these, and a raw line end would start a new command.
constexpr StringLiteral SpecialInMessage = "%\r\n";
constexpr StringLiteral SpecialInProperty = "%\r\n:,";

std::string escape(StringRef Text, StringRef Special) {
  std::string Escaped;
  for (char C : validUtf8(Text)) {
    if (Special.contains(C))
      Escaped += "%" + toHex(StringRef(&C, 1));
    else
      Escaped += C;
  }
  return printable(Escaped);
}

void annotate(const RenderContext &Context, Severity Level,
              const SourceSpan &Where, StringRef Title, StringRef Message,
              raw_ostream &Out) {
  Out << "::" << (Level == Severity::Note ? "notice" : severityName(Level))
      << " file="
      << escape(displayPath(Context.Root, Where.File), SpecialInProperty);
  if (Where.Line > 0)
    Out << ",line=" << Where.Line
        << ",endLine=" << std::max(Where.Line, Where.EndLine);
  // GitHub takes columns only within one line.
  if (Where.Line > 0 && Where.EndLine == Where.Line) {
    StringRef Line = Context.Sources.line(Where.File, Where.Line);
    Out << ",col=" << utf16Column(Line, Where.Column)
        << ",endColumn=" << utf16Column(Line, Where.EndColumn);
  }
  Out << ",title=" << Title << "::" << escape(Message, SpecialInMessage)
      << '\n';
}

} // namespace

void renderGitHub(const Report &Whole, const RenderContext &Context,
                  raw_ostream &Out) {
  for (const Finding &Found : Whole.Findings)
    annotate(Context, Found.Level, Found.Where, Found.CheckName,
             messageWithNotes(Found, Context.Root), Out);
  for (const FileReport &File : Whole.Files)
    if (!File.Failure.empty())
      annotate(Context, Severity::Error, {File.Path}, "smemlint",
               "not analysed: " + File.Failure, Out);
  for (const Note &Each : Whole.Errors)
    annotate(Context, Severity::Error, Each.Where, "smemlint", Each.Message,
             Out);
}

} // namespace smemlint
