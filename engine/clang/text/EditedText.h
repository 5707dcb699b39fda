// Applies edits to a text with Clang's Replacements.

#ifndef SMEMLINT_ENGINE_CLANG_TEXT_EDITEDTEXT_H
#define SMEMLINT_ENGINE_CLANG_TEXT_EDITEDTEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace smemlint {

/// Replaces the bytes from Begin up to End, which may be none.
struct TextEdit {
  unsigned Begin, End;
  std::string Text;
};

struct EditedText {
  std::string Text;
  /// What was done to the old text, in the order of that text.
  std::vector<TextEdit> Edits;

  /// Where the byte at \p Offset was in the old text. One that an edit wrote
  /// counts as being at the start of that edit.
  unsigned originOf(unsigned Offset) const;
};

/// Nothing if two edits conflict. Insertions at one place keep their order.
std::optional<EditedText> applyEdits(const std::string &Old,
                                     llvm::ArrayRef<TextEdit> Edits);

} // namespace smemlint

#endif
