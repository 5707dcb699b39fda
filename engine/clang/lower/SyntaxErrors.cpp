#include "engine/clang/lower/SyntaxErrors.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Stmt.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace smemlint::lowering {

/// The end of the lines after \p Brace that are indented as a part of the
/// function that starts at \p Start; \p Brace itself if there are none.
static SourceLocation endOfIndentedLines(const SourceManager &Sources,
                                         SourceLocation Start,
                                         SourceLocation Brace) {
  size_t Outer = Lexer::getIndentationForLine(Start, Sources).size();
  if (Lexer::getIndentationForLine(Brace, Sources).size() <= Outer)
    return Brace;
  auto [File, Offset] = Sources.getDecomposedLoc(Brace);
  StringRef Text = Sources.getBufferData(File).substr(Offset);
  StringRef Rest = Text.split('\n').second;
  for (; !Rest.empty(); Rest = Rest.split('\n').second) {
    StringRef Line = Rest.split('\n').first.rtrim();
    if (!Line.empty() && Line.size() - Line.ltrim().size() <= Outer)
      break;
  }
  // The last brace of the function, which Clang finds spare, starts the rest.
  return Rest.ltrim().starts_with("}")
             ? Brace.getLocWithOffset(Text.size() - Rest.ltrim().size())
             : Brace;
}

const RecoveredError *syntaxErrorIn(const FunctionDecl *FD,
                                    ArrayRef<RecoveredError> Errors) {
  const Stmt *Body = Errors.empty() ? nullptr : FD->getBody();
  if (!Body || Body->getSourceRange().isInvalid() ||
      FD->getBeginLoc().isInvalid())
    return nullptr;
  const SourceManager &Sources = FD->getASTContext().getSourceManager();
  SourceLocation Start = Sources.getExpansionLoc(FD->getBeginLoc());
  SourceLocation Brace = Sources.getExpansionLoc(Body->getEndLoc());
  SourceLocation End = endOfIndentedLines(Sources, Start, Brace);
  for (const RecoveredError &Error : Errors) {
    if (Error.Places.empty())
      continue;
    // Within one file, locations are ordered as their offsets are.
    SourceLocation At = Sources.getExpansionLoc(Error.Places.front());
    if (At < Start || End < At)
      continue;
    if (Brace < At)
      return &Error;
    if (Sources.isPointWithin(Error.Places.front(), FD->getBeginLoc(),
                              Body->getEndLoc()))
      return Error.Kind == ErrorKind::Syntax ? &Error : nullptr;
  }
  return nullptr;
}

} // namespace smemlint::lowering
