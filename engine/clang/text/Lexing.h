// The tokens and directives of a file, as Clang reads them before it
// preprocesses anything: from every branch of every #if, with no macro
// expanded.
//
// Results point into the text. Clang needs a NUL after its last byte, as a
// std::string or a MemoryBuffer has.

#ifndef SMEMLINT_ENGINE_CLANG_TEXT_LEXING_H
#define SMEMLINT_ENGINE_CLANG_TEXT_LEXING_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace smemlint {

struct RawToken {
  llvm::StringRef Spelling;
  /// An identifier or a keyword.
  bool IsName;
  /// It is the first on its line, where a backslash joins two lines into one.
  bool StartsLine;
};

/// Leaves comments out. `<<<` comes as `<<` and `<`.
void forEachToken(llvm::StringRef Text,
                  llvm::function_ref<void(const RawToken &)> Visit);

struct Directive {
  /// "include", "define", "ifdef" and so on.
  llvm::StringRef Keyword;
  /// The token after it: a macro's name, or a header's with its quotes or
  /// brackets.
  llvm::StringRef Operand;
  /// From the operand to the last token of the line.
  llvm::StringRef Rest;

  /// For an #include that spells its header out; empty for anything else.
  llvm::StringRef headerName() const;
  bool isAngled() const { return Operand.starts_with("<"); }
};

/// The includes, macro definitions and conditionals, in order. A conditional
/// around none of these may be left out. This is quicker than forEachToken.
std::vector<Directive> directivesOf(llvm::StringRef Text);

} // namespace smemlint

#endif
