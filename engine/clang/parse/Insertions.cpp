#include "engine/clang/parse/Insertions.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace smemlint {

static void enter(Preprocessor &PP, StringRef Words, SourceLocation Place) {
  SmallVector<Token> Tokens;
  for (StringRef Word : llvm::split(Words, ' ')) {
    Token &Next = Tokens.emplace_back();
    Next.startToken();
    if (Word == ",") {
      Next.setKind(tok::comma);
    } else if (Word == "(" || Word == ")") {
      Next.setKind(Word == "(" ? tok::l_paren : tok::r_paren);
    } else {
      Next.setIdentifierInfo(PP.getIdentifierInfo(Word));
      Next.setKind(Next.getIdentifierInfo()->getTokenID());
    }
    Next.setLocation(Place);
    Next.setLength(Word.size());
  }
  // The watcher is not told of tokens that are said to be read again.
  PP.EnterTokenStream(ArrayRef(Tokens).copy(PP.getPreprocessorAllocator()),
                      /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

void Insertions::addBefore(const Preprocessor &PP, SourceLocation Place,
                           StringRef Words) {
  const SourceManager &Sources = PP.getSourceManager();
  if (std::optional<Token> Previous =
          Lexer::findPreviousToken(Sources.getSpellingLoc(Place), Sources,
                                   PP.getLangOpts(), /*IncludeComments=*/false))
    After[Sources.getFileOffset(Previous->getLocation())]
         [Sources.getFilename(Previous->getLocation()).str()] = Words;
}

const std::string *Insertions::wordsAfter(const SourceManager &Sources,
                                          SourceLocation Spelled) const {
  auto Files = After.find(Sources.getFileOffset(Spelled));
  if (Files == After.end())
    return nullptr;
  auto Found = Files->second.find(Sources.getFilename(Spelled).str());
  return Found == Files->second.end() ? nullptr : &Found->second;
}

void Insertions::applyTo(Preprocessor &PP) const {
  if (After.empty())
    return;
  PP.setTokenWatcher([this, &PP](const Token &Read) {
    if (Read.isAnnotation() || Read.getLocation().isInvalid())
      return;
    const SourceManager &Sources = PP.getSourceManager();
    // The token before may be a macro's name, which the parser never sees.
    for (SourceLocation Place = Read.getLocation();;) {
      if (const std::string *Words =
              wordsAfter(Sources, Sources.getSpellingLoc(Place))) {
        enter(PP, *Words, Read.getLocation());
        return;
      }
      if (Place.isFileID() ||
          !Sources.isAtEndOfImmediateMacroExpansion(
              Place.getLocWithOffset(Lexer::MeasureTokenLength(
                  Sources.getSpellingLoc(Place), Sources, PP.getLangOpts())),
              &Place))
        return;
    }
  });
}

} // namespace smemlint
