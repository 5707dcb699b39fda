#include "engine/clang/text/Lexing.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
namespace scan = clang::dependency_directives_scan;

namespace smemlint {

static LangOptions modernCxx() {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  return Language;
}

void forEachToken(StringRef Text,
                  llvm::function_ref<void(const RawToken &)> Visit) {
  static const LangOptions Language = modernCxx();
  Lexer Raw(SourceLocation(), Language, Text.begin(), Text.begin(), Text.end());
  Token Next = {};
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Raw.LexFromRawLexer(Next))
    Visit({{Raw.getBufferLocation() - Next.getLength(), Next.getLength()},
           Next.is(tok::raw_identifier),
           Next.isAtStartOfLine()});
}

StringRef Directive::headerName() const {
  bool IsSpelledOut =
      Operand.size() > 2 && (isAngled() || Operand.front() == '"');
  return Keyword == "include" && IsSpelledOut ? Operand.drop_front().drop_back()
                                              : "";
}

std::vector<Directive> directivesOf(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  SmallVector<scan::Token> Storage;
  SmallVector<scan::Directive> Scanned;
  scanSourceForDependencyDirectives(Text, Storage, Scanned);

  auto Spell = [&](ArrayRef<scan::Token> Tokens) {
    return Tokens.empty()
               ? ""
               : Text.slice(Tokens.front().Offset, Tokens.back().getEnd());
  };
  std::vector<Directive> Found;
  for (const scan::Directive &Each : Scanned) {
    ArrayRef<scan::Token> Tokens = Each.Tokens.take_until(
        [](const scan::Token &Next) { return Next.is(tok::eod); });
    // The others are _Pragma operators and the declarations of modules.
    if (Tokens.size() < 2 || Tokens.front().isNot(tok::hash))
      continue;
    ArrayRef<scan::Token> Operands = Tokens.drop_front(2);
    Found.push_back(
        {Spell(Tokens[1]), Spell(Operands.take_front(1)), Spell(Operands)});
  }
  return Found;
}

} // namespace smemlint
