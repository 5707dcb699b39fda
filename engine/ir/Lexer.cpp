#include "engine/ir/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint::ir::syntax {

static bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

Token Lexer::take() {
  Previous = Next;
  advance();
  return Previous;
}

bool Lexer::accept(StringRef Text) {
  if (Next.Text != Text)
    return false;
  take();
  return true;
}

void Lexer::expect(StringRef Text) {
  if (!accept(Text))
    failExpecting("'" + Text + "'");
}

Token Lexer::expect(TokenKind Kind, const Twine &What) {
  if (!at(Kind))
    failExpecting(What);
  return take();
}

Token Lexer::expectName(char Sigil) {
  if (!atName(Sigil))
    failExpecting("a name that starts with '" + Twine(Sigil) + "'");
  return take();
}

uint64_t Lexer::expectInteger(uint64_t Most) {
  Token Number = expect(TokenKind::Number, "a number");
  uint64_t Value = 0;
  if (!Number.Text.getAsInteger(0, Value) && Value <= Most)
    return Value;
  fail(Number, "expected an integer up to " + Twine(Most));
  return 0;
}

bool Lexer::closes(StringRef Closer) {
  if (!at(TokenKind::End))
    return accept(Closer);
  expect(Closer);
  return true;
}

void Lexer::fail(const Token &At, const Twine &Message) {
  if (!hasFailed())
    Problem = (Twine(At.Line) + ":" + Twine(At.Column) + ": " + Message).str();
  Rest = {};
  Next = {};
}

void Lexer::failExpecting(const Twine &What) {
  fail(Next,
       "expected " + What + ", not " +
           (at(TokenKind::End) ? "the end" : "'" + Next.Text.str() + "'"));
}

Error Lexer::error() const {
  return hasFailed() ? createStringError(Twine(Problem)) : Error::success();
}

void Lexer::skipSpace() {
  for (bool InComment = false; !Rest.empty(); Rest = Rest.drop_front()) {
    InComment = Rest[0] != '\n' && (InComment || Rest.starts_with("//"));
    if (!InComment && !isSpace(Rest[0]))
      return;
    Line += Rest[0] == '\n';
    Column = Rest[0] == '\n' ? 1 : Column + 1;
  }
}

size_t Lexer::scanString(size_t Start) {
  size_t End = Start + 1;
  for (; End < Rest.size() && Rest[End] != '"' && Rest[End] != '\n'; ++End) {
    // The escapes are those of LLVM's IR: `\\` and two hexadecimal digits.
    uint8_t Byte = Rest[End];
    if (Rest.substr(End).starts_with("\\\\"))
      ++End;
    else if (Byte == '\\' && End + 2 < Rest.size() &&
             tryGetHexFromNibbles(Rest[End + 1], Rest[End + 2], Byte))
      End += 2;
    Next.Value += static_cast<char>(Byte);
  }
  if (!Rest.substr(End).starts_with("\""))
    fail(Next, "the string does not end");
  return End + 1 - Start;
}

size_t Lexer::scanWord(size_t Start) {
  Next.Value = Rest.substr(Start).take_while(isWordCharacter);
  return Next.Value.size();
}

size_t Lexer::scanNumber() const {
  size_t End = 1;
  auto IsExponentSign = [&] {
    return (Rest[End] == '+' || Rest[End] == '-') && Rest[End - 1] == 'e' &&
           !Rest.starts_with("0x");
  };
  while (End < Rest.size() &&
         (isAlnum(Rest[End]) || Rest[End] == '.' || IsExponentSign()))
    ++End;
  return End;
}

size_t Lexer::scanName() {
  size_t End = 1 + (Rest[1] == '"' ? scanString(1) : scanWord(1));
  if (hasFailed())
    return 0;
  if (isDigit(Rest[1]))
    Next.Value.clear();
  if (Rest.substr(End).starts_with("."))
    End += 1 + Rest.substr(End + 1).take_while(isDigit).size();
  return End;
}

void Lexer::advance() {
  skipSpace();
  Next = {.Line = Line, .Column = Column};
  if (Rest.empty())
    return;
  constexpr StringRef Pairs[] = {
      "||", "&&", "==", "!=", "<=", ">=", "<<", ">>", "->"};
  size_t Length = is_contained(Pairs, Rest.take_front(2)) ? 2 : 1;
  TokenKind Kind = TokenKind::Punctuation;
  if (isDigit(Rest[0])) {
    Kind = TokenKind::Number;
    Length = scanNumber();
  } else if (isWordCharacter(Rest[0])) {
    Kind = TokenKind::Word;
    Length = scanWord(0);
  } else if (Rest[0] == '"') {
    Kind = TokenKind::String;
    Length = scanString(0);
  } else if (StringRef("%^&@").contains(Rest[0]) && Rest.size() > 1 &&
             (isWordCharacter(Rest[1]) || Rest[1] == '"')) {
    Kind = TokenKind::Name;
    Length = scanName();
  }
  if (hasFailed())
    return;
  Next.Kind = Kind;
  Next.Text = Rest.take_front(Length);
  Rest = Rest.drop_front(Length);
  Column += Length;
}

} // namespace smemlint::ir::syntax
