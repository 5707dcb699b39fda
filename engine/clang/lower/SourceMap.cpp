#include "engine/clang/lower/SourceMap.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace smemlint::lowering {

ir::StringId SourceMap::intern(StringRef Text) {
  if (Text.empty())
    return 0;
  auto [It, IsNew] = Strings.try_emplace(Text, Unit.Strings.size());
  if (IsNew)
    Unit.Strings.emplace_back(Text);
  return It->second;
}

bool SourceMap::isInLibrary(SourceLocation Loc) const {
  return Loc.isInvalid() || SM.isInSystemHeader(SM.getFileLoc(Loc));
}

SourceRange SourceMap::asWritten(SourceRange Tokens,
                                 SourceRange &InMacro) const {
  SourceLocation Begin = Tokens.getBegin();
  SourceLocation End = Tokens.getEnd().isValid() ? Tokens.getEnd() : Begin;
  while (Begin.isMacroID() || End.isMacroID()) {
    SourceLocation BeginUse, EndUse;
    if (SM.isMacroArgExpansion(Begin, &BeginUse) &&
        SM.isMacroArgExpansion(End, &EndUse) && BeginUse == EndUse) {
      Begin = SM.getImmediateSpellingLoc(Begin);
      End = SM.getImmediateSpellingLoc(End);
      continue;
    }
    bool Together = SM.getFileID(Begin) == SM.getFileID(End);
    if (Together && InMacro.isInvalid()) {
      SourceLocation Spelled = SM.getSpellingLoc(Begin);
      if (!SM.isInSystemHeader(Spelled) &&
          SM.getFileEntryRefForID(SM.getFileID(Spelled)))
        InMacro = {Spelled, SM.getSpellingLoc(End)};
    }
    // An inner expansion is numbered after the one that contains it.
    bool BeginIsInner = End.isFileID() || (Begin.isMacroID() && End < Begin);
    if (Together || BeginIsInner)
      Begin = SM.getImmediateExpansionRange(Begin).getBegin();
    if (Together || !BeginIsInner)
      End = SM.getImmediateExpansionRange(End).getEnd();
  }
  return {Begin, End};
}

SourceRange SourceMap::characters(SourceRange FileTokens) const {
  SourceLocation Begin = FileTokens.getBegin(), Last = FileTokens.getEnd();
  if (Last < Begin || !SM.isWrittenInSameFile(Begin, Last))
    Last = Begin;
  return {Begin,
          Last.getLocWithOffset(Lexer::MeasureTokenLength(Last, SM, Language))};
}

ir::StringId SourceMap::path(FileID File) {
  auto [It, IsNew] = Paths.try_emplace(File);
  if (!IsNew)
    return It->second;
  if (OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File)) {
    SmallString<256> Path(Entry->getName());
    SM.getFileManager().makeAbsolutePath(Path);
    llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
    It->second = intern(Path);
  }
  return It->second;
}

ir::LocId SourceMap::add(SourceRange FileTokens, ir::LocId InMacro) {
  SourceRange Range = characters(FileTokens);
  auto [File, Begin] = SM.getDecomposedLoc(Range.getBegin());
  unsigned End = SM.getFileOffset(Range.getEnd());
  Unit.Locations.push_back(
      {path(File), SM.getLineNumber(File, Begin),
       SM.getColumnNumber(File, Begin), SM.getLineNumber(File, End),
       SM.getColumnNumber(File, End), InMacro, isInLibrary(Range.getBegin())});
  return Unit.Locations.size() - 1;
}

ir::LocId SourceMap::locate(SourceRange Tokens) {
  if (Tokens.getBegin().isInvalid())
    return 0;
  auto [It, IsNew] = Locations.try_emplace(Tokens);
  if (IsNew) {
    SourceRange InMacro;
    SourceRange Written = asWritten(Tokens, InMacro);
    It->second = add(Written, InMacro.isValid() ? add(InMacro, 0) : 0);
  }
  return It->second;
}

StringRef SourceMap::text(SourceRange Tokens) const {
  if (Tokens.getBegin().isInvalid())
    return {};
  SourceRange InMacro;
  return Lexer::getSourceText(
      CharSourceRange::getCharRange(characters(asWritten(Tokens, InMacro))), SM,
      Language);
}

std::string SourceMap::excerpt(SourceRange Tokens) const {
  constexpr size_t MaxLength = 60;
  std::string Line;
  for (char C : text(Tokens)) {
    // Never cut inside a UTF-8 sequence.
    if (Line.size() >= MaxLength && isASCII(C))
      return Line + "...";
    if (!isWhitespace(C))
      Line += C;
    else if (!Line.ends_with(' '))
      Line += ' ';
  }
  return Line;
}

} // namespace smemlint::lowering
