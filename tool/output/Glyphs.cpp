#include "tool/output/Glyphs.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace smemlint {

constexpr unsigned TabStop = 8;
constexpr UTF32 ByteOrderMark = 0xFEFF, LastSingleUnit = 0xFFFF;

std::vector<Glyph> glyphsOf(StringRef Line) {
  std::vector<Glyph> Glyphs;
  unsigned Column = 0;
  for (size_t At = 0; At < Line.size();) {
    const UTF8 *Next = Line.bytes_begin() + At;
    UTF32 Code = 0;
    bool IsValid = convertUTF8Sequence(&Next, Line.bytes_end(), &Code,
                                       strictConversion) == conversionOK;
    StringRef Bytes =
        Line.slice(At, IsValid ? Next - Line.bytes_begin() : At + 1);
    int Width = IsValid ? sys::unicode::columnWidthUTF8(Bytes) : -1;

    Glyph Made = {At, Bytes.str()};
    if (!IsValid)
      Made.Shown = "<" + toHex(Bytes) + ">";
    else if (Code == '\t')
      Made.Shown.assign(TabStop - Column % TabStop, ' ');
    else if (Code == ByteOrderMark && At == 0)
      Made = {At, "", 0, 0};
    else if (Width < 0)
      Made.Shown =
          "<U+" + utohexstr(Code, false, Code > LastSingleUnit ? 0 : 4) + ">";
    Made.Width = Made.Shown == Bytes ? Width : Made.Shown.size();
    Made.Utf16Units += IsValid && Code > LastSingleUnit;

    Column += Made.Width;
    At += Bytes.size();
    Glyphs.push_back(std::move(Made));
  }
  return Glyphs;
}

std::vector<Glyph> glyphsAround(StringRef Line, size_t OffsetBytes,
                                size_t Most) {
  std::vector<Glyph> All = glyphsOf(Line);
  size_t Before = count_if(
      All, [&](const Glyph &Each) { return Each.OffsetBytes < OffsetBytes; });
  size_t First = All.size() > Most && Before > Most / 2 ? Before - Most / 2 : 0;
  std::vector<Glyph> Kept;
  if (First)
    Kept.push_back({0, "...", 3});
  append_range(Kept, ArrayRef(All).drop_front(First).take_front(Most));
  if (All.size() - First > Most)
    Kept.push_back({SIZE_MAX, "...", 3});
  return Kept;
}

std::string printable(StringRef Text) {
  std::string Shown;
  for (const Glyph &Each : glyphsOf(Text))
    Shown += Each.Shown;
  return Shown;
}

unsigned utf16Column(StringRef Line, unsigned ByteColumn) {
  size_t Before = std::max(ByteColumn, 1U) - 1;
  unsigned Column = 1 + Before - std::min(Before, Line.size());
  for (const Glyph &Each : glyphsOf(Line.take_front(Before)))
    Column += Each.Utf16Units;
  return Column;
}

} // namespace smemlint
