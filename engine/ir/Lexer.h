// Splits the IR's text form into tokens. Private to the reader.

#ifndef SMEMLINT_ENGINE_IR_LEXER_H
#define SMEMLINT_ENGINE_IR_LEXER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace smemlint::ir::syntax {

enum class TokenKind : uint8_t {
  End,
  Word,
  Number,
  String,
  /// It starts with `%`, `^`, `&` or `@`.
  Name,
  Punctuation
};

struct Token {
  TokenKind Kind = TokenKind::End;
  /// As it is written.
  llvm::StringRef Text;
  /// What a word, a string or a name says: "i" for `%i.2`, and "" for `%3`.
  std::string Value;
  uint32_t Line = 1, Column = 1;
};

/// Keeps the first error, and gives only End from then on. So a reader need not
/// test for errors, as long as its loops stop at End.
class Lexer {
public:
  explicit Lexer(llvm::StringRef Text) : Rest(Text) { advance(); }

  const Token &peek() const { return Next; }
  const Token &previous() const { return Previous; }
  bool at(TokenKind Kind) const { return Next.Kind == Kind; }
  bool atName(char Sigil) const {
    return at(TokenKind::Name) && Next.Text[0] == Sigil;
  }
  /// Whether the next token is on the line of the previous one.
  bool continuesLine() const { return Next.Line == Previous.Line; }

  Token take();
  /// Takes the next token if it is written as \p Text.
  bool accept(llvm::StringRef Text);
  /// These take the next token, and fail if it is not the one asked for.
  void expect(llvm::StringRef Text);
  Token expect(TokenKind Kind, const llvm::Twine &What);
  Token expectName(char Sigil);
  uint64_t expectInteger(uint64_t Most = UINT64_MAX);
  /// Takes \p Closer if it is next. Also true at an End, which is an error.
  bool closes(llvm::StringRef Closer);

  void fail(const Token &At, const llvm::Twine &Message);
  /// Fails with "expected What", at the next token.
  void failExpecting(const llvm::Twine &What);
  bool hasFailed() const { return !Problem.empty(); }
  /// "LINE:COLUMN: MESSAGE", if there was an error.
  llvm::Error error() const;

private:
  void advance();
  void skipSpace();
  /// Each of these gives the length of what it finds at \p Start in Rest.
  size_t scanString(size_t Start);
  size_t scanWord(size_t Start);
  size_t scanNumber() const;
  size_t scanName();

  llvm::StringRef Rest;
  uint32_t Line = 1, Column = 1;
  Token Previous, Next;
  std::string Problem;
};

} // namespace smemlint::ir::syntax

#endif
