#include "tool/lsp/Positions.h"
#include "tool/base/Failure.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace smemlint::lsp {
namespace {

/// Only a character of four bytes needs a surrogate pair.
constexpr size_t PairBytes = 4;

/// Drops the first character of \p Text, and returns its length.
size_t takeCharacter(StringRef &Text, Encoding Units) {
  size_t Bytes =
      std::max(getUTF8SequenceSize(Text.bytes_begin(), Text.bytes_end()), 1U);
  Text = Text.drop_front(Bytes);
  if (Units == Encoding::Utf8)
    return Bytes;
  return Units == Encoding::Utf16 && Bytes == PairBytes ? 2 : 1;
}

size_t offsetOf(StringRef Text, Position Place, Encoding Units) {
  StringRef Rest = Text;
  for (size_t Line = 0; Line < Place.Line && !Rest.empty(); ++Line) {
    Rest = Rest.substr(Rest.find_first_of("\r\n"));
    Rest = Rest.substr(Rest.starts_with("\r\n") ? 2 : 1);
  }
  size_t Passed = 0;
  while (Passed < Place.Character && !Rest.empty() &&
         !is_contained({'\r', '\n'}, Rest.front()))
    Passed += takeCharacter(Rest, Units);
  return Text.size() - Rest.size();
}

} // namespace

StringRef encodingName(Encoding Units) {
  constexpr StringLiteral Names[] = {"utf-8", "utf-16", "utf-32"};
  return Names[static_cast<size_t>(Units)];
}

std::optional<Encoding> findEncoding(StringRef Name) {
  for (Encoding Units : {Encoding::Utf8, Encoding::Utf16, Encoding::Utf32})
    if (encodingName(Units) == Name)
      return Units;
  return std::nullopt;
}

json::Value toJSON(const Position &Place) {
  return json::Object{{"line", static_cast<int64_t>(Place.Line)},
                      {"character", static_cast<int64_t>(Place.Character)}};
}

json::Value toJSON(const Range &Span) {
  return json::Object{{"start", Span.Start}, {"end", Span.End}};
}

Expected<Position> positionAt(const json::Value &Root, StringRef Path) {
  int64_t Line = integerAt(Root, (Path + ".line").str()).value_or(-1);
  int64_t Character = integerAt(Root, (Path + ".character").str()).value_or(-1);
  if (Line < 0 || Character < 0)
    return failure("'" + Path + "' must be a position");
  return Position{static_cast<size_t>(Line), static_cast<size_t>(Character)};
}

Expected<Range> rangeAt(const json::Value &Root, StringRef Path) {
  Range Span;
  if (Error Failed =
          positionAt(Root, (Path + ".start").str()).moveInto(Span.Start))
    return Failed;
  if (Error Failed = positionAt(Root, (Path + ".end").str()).moveInto(Span.End))
    return Failed;
  if (Span.End < Span.Start)
    return failure("'" + Path + "' ends before it starts");
  return Span;
}

size_t lengthIn(Encoding Units, StringRef Text) {
  size_t Length = 0;
  while (!Text.empty())
    Length += takeCharacter(Text, Units);
  return Length;
}

Error applyChange(std::string &Text, const json::Value &Change,
                  Encoding Units) {
  const json::Value *New = findField(Change, "text");
  if (!New || !New->getAsString())
    return failure("a change needs 'text'");
  const json::Value *Part = findField(Change, "range");
  if (!Part || Part->getAsNull()) {
    Text = *New->getAsString();
    return Error::success();
  }
  Expected<Range> Span = rangeAt(Change, "range");
  if (!Span)
    return Span.takeError();
  size_t Start = offsetOf(Text, Span->Start, Units);
  Text.replace(Start, offsetOf(Text, Span->End, Units) - Start,
               *New->getAsString());
  return Error::success();
}

} // namespace smemlint::lsp
