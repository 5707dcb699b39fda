// A file's text whose body can be replaced while Clang is reading its head.

#ifndef SMEMLINT_ENGINE_CLANG_PARSE_PADDEDTEXT_H
#define SMEMLINT_ENGINE_CLANG_PARSE_PADDEDTEXT_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace smemlint {

/// The text before the line break after the last #include or #endif before the
/// first brace, or else after the first directive. Empty if there is none.
llvm::StringRef headOf(const std::string &Text);

constexpr llvm::StringLiteral PausePragma = "smemlint_pause";

/// Clang fixes a file's size when it enters it. So the body is kept at the end
/// of a larger buffer, and spaces after the head take up the slack, which moves
/// no line or column. Until the first replaceBody(), the spaces begin with a
/// line that holds PausePragma.
class PaddedText {
public:
  /// \p Text must have a head.
  explicit PaddedText(const std::string &Text);

  /// Keeps its address and size.
  llvm::StringRef buffer() const { return Buffer; }

  /// Fails if \p Text has another head, or has outgrown the buffer.
  bool replaceBody(const std::string &Text);

private:
  size_t HeadBytes;
  std::string Buffer;
};

} // namespace smemlint

#endif
