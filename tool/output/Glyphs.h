// Source text may hold anything. These make it safe to show, and count its
// columns as a terminal or an editor does.

#ifndef SMEMLINT_TOOL_OUTPUT_GLYPHS_H
#define SMEMLINT_TOOL_OUTPUT_GLYPHS_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace smemlint {

/// One character, or one byte that is not UTF-8.
struct Glyph {
  size_t OffsetBytes = 0;
  /// A tab becomes blanks, and what cannot be shown `<U+001B>` or `<FF>`.
  std::string Shown;
  unsigned Width = 1;
  unsigned Utf16Units = 1;
};

std::vector<Glyph> glyphsOf(llvm::StringRef Line);

/// At most \p Most of them, near a byte. A glyph "..." stands for each cut.
std::vector<Glyph> glyphsAround(llvm::StringRef Line, size_t OffsetBytes,
                                size_t Most);

/// \p Text on one line, with nothing that a terminal would act on.
std::string printable(llvm::StringRef Text);

/// Converts a column in bytes to one in UTF-16 code units. Both count from 1.
unsigned utf16Column(llvm::StringRef Line, unsigned ByteColumn);

} // namespace smemlint

#endif
