// The protocol's positions, which count from 0 in the units of an encoding.

#ifndef SMEMLINT_TOOL_LSP_POSITIONS_H
#define SMEMLINT_TOOL_LSP_POSITIONS_H

#include "tool/lsp/Message.h"

namespace smemlint::lsp {

enum class Encoding : uint8_t { Utf8, Utf16, Utf32 };

/// "utf-8", "utf-16" or "utf-32".
llvm::StringRef encodingName(Encoding Units);
std::optional<Encoding> findEncoding(llvm::StringRef Name);

struct Position {
  size_t Line = 0, Character = 0;

  auto operator<=>(const Position &) const = default;
};

struct Range {
  Position Start, End;
};

json::Value toJSON(const Position &Place);
json::Value toJSON(const Range &Span);
llvm::Expected<Position> positionAt(const json::Value &Root,
                                    llvm::StringRef Path);
llvm::Expected<Range> rangeAt(const json::Value &Root, llvm::StringRef Path);

/// A byte that is not UTF-8 counts as one character.
size_t lengthIn(Encoding Units, llvm::StringRef Text);

/// Applies one of a didChange notification's `contentChanges`. A position past
/// the end of its line, or of the text, means that end.
llvm::Error applyChange(std::string &Text, const json::Value &Change,
                        Encoding Units);

} // namespace smemlint::lsp

#endif
