// Turns Clang's source ranges into the unit's locations and strings.

#ifndef SMEMLINT_ENGINE_CLANG_LOWER_SOURCEMAP_H
#define SMEMLINT_ENGINE_CLANG_LOWER_SOURCEMAP_H

#include "engine/ir/IR.h"
#include "clang/Basic/LLVM.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace clang {
class LangOptions;
} // namespace clang

namespace smemlint::lowering {

class SourceMap {
public:
  SourceMap(const clang::SourceManager &SM, const clang::LangOptions &Language,
            ir::Unit &Unit)
      : SM(SM), Language(Language), Unit(Unit) {}

  ir::StringId intern(llvm::StringRef Text);
  ir::LocId locate(clang::SourceRange Tokens);
  /// What the user wrote for \p Tokens.
  llvm::StringRef text(clang::SourceRange Tokens) const;
  /// The same on one short line, for messages.
  std::string excerpt(clang::SourceRange Tokens) const;
  bool isInLibrary(clang::SourceLocation Loc) const;

private:
  /// Moves \p Tokens out of macros. \p InMacro receives their place in the
  /// innermost of the project's macro bodies, if any.
  clang::SourceRange asWritten(clang::SourceRange Tokens,
                               clang::SourceRange &InMacro) const;
  /// The end is just past the last token.
  clang::SourceRange characters(clang::SourceRange FileTokens) const;
  ir::LocId add(clang::SourceRange FileTokens, ir::LocId InMacro);
  ir::StringId path(clang::FileID File);

  const clang::SourceManager &SM;
  const clang::LangOptions &Language;
  ir::Unit &Unit;
  llvm::StringMap<ir::StringId> Strings;
  llvm::DenseMap<clang::SourceRange, ir::LocId> Locations;
  llvm::DenseMap<clang::FileID, ir::StringId> Paths;
};

} // namespace smemlint::lowering

#endif
