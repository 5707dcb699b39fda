#include "engine/clang/lower/TokenSurvey.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace smemlint::lowering {

SmallVector<Word> tokenize(StringRef Text, const LangOptions &Language) {
  SmallVector<Word> Words;
  // The lexer wants a terminated buffer.
  std::string Buffer = Text.str();
  const char *Begin = Buffer.c_str();
  Lexer Raw(SourceLocation(), Language, Begin, Begin, Begin + Buffer.size());
  bool InDirective = false, AfterHash = false;
  unsigned Conditionals = 0;
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);) {
    StringRef Spelling = Text.substr(
        Raw.getBufferLocation() - Begin - T.getLength(), T.getLength());
    if (AfterHash && Spelling == "endif")
      Conditionals -= Conditionals != 0;
    else if (AfterHash && (Spelling.starts_with("if") ||
                           (Spelling.starts_with("el") && !Conditionals)))
      ++Conditionals;
    AfterHash = T.isAtStartOfLine() && T.is(tok::hash);
    InDirective = AfterHash || (InDirective && !T.isAtStartOfLine());
    if (!InDirective && !Conditionals)
      Words.push_back({T.getKind(), Spelling});
  }
  return Words;
}

static bool containsAny(StringRef Name,
                        std::initializer_list<StringRef> Parts) {
  return llvm::any_of(
      Parts, [&](StringRef Part) { return Name.contains_insensitive(Part); });
}

static bool isAssignment(tok::TokenKind Kind) {
  return llvm::is_contained({tok::equal, tok::plusequal, tok::minusequal,
                             tok::starequal, tok::slashequal, tok::percentequal,
                             tok::ampequal, tok::pipeequal, tok::caretequal,
                             tok::lesslessequal, tok::greatergreaterequal,
                             tok::plusplus, tok::minusminus},
                            Kind);
}

TokenSurvey::TokenSurvey(ArrayRef<Word> Words) {
  for (size_t I = 0; I < Words.size(); ++I) {
    Stores |= isAssignment(Words[I].Kind);
    Indirects |= llvm::is_contained(
        {tok::l_square, tok::star, tok::arrow, tok::period}, Words[I].Kind);
    Compares |= llvm::is_contained({tok::less, tok::lessequal, tok::greater,
                                    tok::greaterequal, tok::equalequal,
                                    tok::exclaimequal},
                                   Words[I].Kind);
    if (Words[I].Kind == tok::raw_identifier)
      addName(Words, I);
  }
}

void TokenSurvey::addName(ArrayRef<Word> Words, size_t I) {
  auto KindAt = [&](size_t At) {
    return At < Words.size() ? Words[At].Kind : tok::unknown;
  };
  StringRef Name = Words[I].Text;
  tok::TokenKind Before = KindAt(I - 1), After = KindAt(I + 1);
  Syncs |= containsAny(Name, {"sync", "barrier"}) || Name == "asm";
  Leaves |= llvm::is_contained<StringRef>({"return", "throw", "goto", "break",
                                           "continue", "exit", "abort",
                                           "cudaFuncSetAttribute"},
                                          Name);
  if (After == tok::l_paren || After == tok::less)
    Checks |= containsAny(
        Name, {"assert", "check", "require", "ensure", "enforce", "verify"});
  Calls |= (After == tok::l_paren &&
            !llvm::is_contained<StringRef>(
                {"if", "for", "while", "switch", "sizeof", "return"}, Name)) ||
           (Before == tok::less && After == tok::greater) ||
           After == tok::coloncolon;
  if (Before == tok::period || Before == tok::arrow)
    return;
  Named.insert(Name);
  bool StartsItem =
      llvm::is_contained({tok::l_paren, tok::comma, tok::equal}, KindAt(I - 2));
  if (isAssignment(After) || Before == tok::plusplus ||
      Before == tok::minusminus || Before == tok::greatergreater ||
      (Before == tok::amp && (StartsItem || KindAt(I - 2) == tok::r_paren)))
    Assigned.insert(Name);
  else if (llvm::is_contained({tok::l_paren, tok::comma}, Before) &&
           llvm::is_contained({tok::r_paren, tok::comma}, After))
    Passed.insert(Name);
}

} // namespace smemlint::lowering
