// The definitions and conditionals of a file, judged by its tokens alone. It
// covers every branch of every #if, so it knows code that no parse has seen.

#ifndef SMEMLINT_ENGINE_CLANG_TEXT_TEXTINDEX_H
#define SMEMLINT_ENGINE_CLANG_TEXT_TEXTINDEX_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace smemlint {

struct TextToken {
  llvm::StringRef Spelling;
  unsigned Line = 0, Column = 0;
  /// An identifier or a keyword.
  bool IsName = false;
  /// The number of open braces around it. A brace is outside its own pair.
  int Depth = 0;
};

struct TextDefinition {
  /// The only variables are `__shared__` ones outside functions.
  enum Sort : uint8_t { Function, Class, Macro, Variable };

  Sort Kind = Function;
  TextToken Name;
  /// What comes before the braces, and the rest. A macro's head is empty, and a
  /// variable's body is its whole declaration.
  llvm::ArrayRef<TextToken> Head, Body;
  /// It is a template, or a member of one.
  bool IsTemplate = false;

  unsigned firstLine() const { return Head.empty() ? Name.Line : Head[0].Line; }
  unsigned lastLine() const {
    return Body.empty() ? Name.Line : Body.back().Line;
  }
};

/// From an #if to its #endif.
struct TextConditional {
  struct Branch {
    /// The line of its directive.
    unsigned Line;
    /// The directive's tokens after the `#`.
    llvm::ArrayRef<TextToken> Directive;

    /// The directive on one line: "#ifdef USE_CUDA".
    std::string text() const;
  };
  std::vector<Branch> Branches;
  unsigned EndLine = UINT32_MAX;

  bool encloses(unsigned Line) const {
    return Branches.front().Line < Line && Line < EndLine;
  }
};

/// Points into the text, which needs a NUL after it.
class TextIndex {
public:
  explicit TextIndex(llvm::StringRef Text);
  TextIndex(const TextIndex &) = delete;
  TextIndex &operator=(const TextIndex &) = delete;

  /// The tokens outside directives.
  llvm::ArrayRef<TextToken> code() const { return Code; }
  llvm::ArrayRef<TextDefinition> definitions() const { return Definitions; }
  /// An outer one comes before those inside it.
  llvm::ArrayRef<TextConditional> conditionals() const { return Conditionals; }

private:
  void readDirectives();

  std::vector<TextToken> Code;
  std::vector<std::vector<TextToken>> Directives;
  std::vector<TextDefinition> Definitions;
  std::vector<TextConditional> Conditionals;
};

/// Whether \p Tokens has \p Word.
bool mentions(llvm::ArrayRef<TextToken> Tokens, llvm::StringRef Word);

/// Whether a macro's name says that it selects code for HIP or another
/// platform, which nvcc never compiles.
bool selectsOtherPlatform(llvm::StringRef Macro);

} // namespace smemlint

#endif
