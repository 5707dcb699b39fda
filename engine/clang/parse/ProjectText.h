// What the text of a unit's own files says of its kernels, whether or not the
// parse saw them. Names are matched by spelling, so it may say too much.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_PROJECTTEXT_H
#define SMEMLINT_ENGINE_CLANG_PARSE_PROJECTTEXT_H

#include "engine/clang/text/TextIndex.h"
#include "engine/finding/Finding.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

namespace smemlint {

class ProjectText {
public:
  struct Definition : TextDefinition {
    const std::string *File;
    bool IsKernel = false;

    SourceSpan spanOf(const TextToken &Token) const {
      return {*File, Token.Line, Token.Column, Token.Line,
              Token.Column + unsigned(Token.Spelling.size())};
    }
  };
  struct Use {
    const Definition *By;
    const TextToken *Name;
  };

  /// \p Texts are by absolute path, and must outlive this.
  explicit ProjectText(const std::map<std::string, llvm::StringRef> &Texts);

  llvm::ArrayRef<Definition> definitions() const { return Definitions; }
  /// The function whose head is on \p Line; may be null.
  const Definition *functionAt(llvm::StringRef File, unsigned Line) const;
  llvm::ArrayRef<TextConditional> conditionals(const std::string &File) const {
    return Indices.at(File).conditionals();
  }

  /// Whether the token at \p Position is `__shared__`, or names a function,
  /// class, macro or variable that leads to one.
  bool leadsToShared(llvm::ArrayRef<TextToken> Body, size_t Position) const;
  bool usesShared(const Definition &Function) const;
  /// Where the bodies of functions and macros have \p Name.
  std::vector<Use> usesOf(llvm::StringRef Name) const;

private:
  void markKernels();
  void findSharedNames();

  std::map<std::string, TextIndex> Indices;
  std::vector<Definition> Definitions;
  /// By file and line, the positions of the functions' heads.
  llvm::DenseMap<std::pair<llvm::StringRef, unsigned>, size_t> Heads;
  /// A function's name counts only in a call, since a local may share it.
  llvm::DenseSet<llvm::StringRef> SharedFunctions, OtherSharedNames;
};

} // namespace smemlint

#endif
