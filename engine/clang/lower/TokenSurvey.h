// What can be told from the tokens of code that has no AST.

#ifndef SMEMLINT_ENGINE_CLANG_LOWER_TOKENSURVEY_H
#define SMEMLINT_ENGINE_CLANG_LOWER_TOKENSURVEY_H

#include "clang/Basic/LangOptions.h"
#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/SetVector.h"

namespace smemlint::lowering {

struct Word {
  clang::tok::TokenKind Kind = clang::tok::unknown;
  llvm::StringRef Text;
};

/// The tokens of \p Text, less directives and the code that they may disable.
llvm::SmallVector<Word> tokenize(llvm::StringRef Text,
                                 const clang::LangOptions &Language);

/// How a piece of lost text uses its names.
struct TokenSurvey {
  explicit TokenSurvey(llvm::ArrayRef<Word> Words);

  llvm::SmallSetVector<llvm::StringRef, 8> Named, Assigned, Passed;
  bool Calls = false, Stores = false, Syncs = false, Leaves = false,
       Checks = false, Compares = false, Indirects = false;

private:
  void addName(llvm::ArrayRef<Word> Words, size_t I);
};

} // namespace smemlint::lowering

#endif
