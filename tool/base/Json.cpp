#include "tool/base/Json.h"
#include "tool/base/Failure.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace smemlint {

constexpr int DeepestNesting = 100;

Expected<json::Value> parseJson(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  if (hasUTF16ByteOrderMark({Text.data(), Text.size()}))
    return failure("encoded as UTF-16; save it as UTF-8");
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size(); ++I) {
    char C = Text[I];
    InString ^= C == '"';
    if (InString)
      I += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
    if (Depth > DeepestNesting)
      return failure("JSON is nested more than " + Twine(DeepestNesting) +
                     " deep");
  }
  Expected<json::Value> Root = json::parse(Text);
  if (!Root)
    return failureAt("not valid JSON", Root.takeError());
  return Root;
}

std::string printJson(const json::Value &Root) {
  std::string Text;
  raw_string_ostream Out(Text);
  json::OStream(Out, /*IndentSize=*/2).value(Root);
  return Text + '\n';
}

std::string validUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

} // namespace smemlint
