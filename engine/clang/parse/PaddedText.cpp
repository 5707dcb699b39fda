#include "engine/clang/parse/PaddedText.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace smemlint {

constexpr size_t SlackBytes = 64 << 10;

static std::string pauseLine() {
  return ("\n#pragma " + PausePragma + "\n").str();
}

StringRef headOf(const std::string &Text) {
  LangOptions Language;
  Language.LineComment = true;
  const char *Start = Text.c_str(), *End = Start;
  Lexer Raw(SourceLocation(), Language, Start, Start, Start + Text.size());
  Token Next = {};
  while (!Raw.LexFromRawLexer(Next) && Next.isNot(tok::l_brace)) {
    if (Next.isNot(tok::hash) || !Next.isAtStartOfLine())
      continue;
    Raw.setParsingPreprocessorDirective(true);
    Raw.LexFromRawLexer(Next);
    StringRef Name =
        Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
    while (!Next.isOneOf(tok::eod, tok::eof))
      Raw.LexFromRawLexer(Next);
    if (Name == "include" || Name == "endif" || End == Start)
      End = Raw.getBufferLocation() - Next.getLength();
  }
  return {Start, size_t(End - Start)};
}

PaddedText::PaddedText(const std::string &Text)
    : HeadBytes(headOf(Text).size()), Buffer(Text) {
  Buffer.insert(HeadBytes, pauseLine() + std::string(SlackBytes, ' '));
}

bool PaddedText::replaceBody(const std::string &Text) {
  // The lexer stands just past the pragma, where the body must not begin.
  if (headOf(Text) != buffer().take_front(HeadBytes) ||
      Text.size() + pauseLine().size() > Buffer.size())
    return false;
  char *Body =
      std::fill_n(Buffer.data() + HeadBytes, Buffer.size() - Text.size(), ' ');
  Text.copy(Body, Text.size(), HeadBytes);
  return true;
}

} // namespace smemlint
