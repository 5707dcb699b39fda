#include "tool/cli/Options.h"
#include "tool/base/Failure.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace smemlint {
namespace {

bool isLong(StringRef Name) { return Name.starts_with("--"); }

Error applyOption(ArrayRef<Option> Options, StringRef Word,
                  ArrayRef<StringRef> &Rest) {
  StringRef Name = isLong(Word) ? Word.split('=').first : Word.take_front(2);
  const Option *Found =
      find_if(Options, [&](const Option &Each) { return Each.Name == Name; });
  if (Found == Options.end()) {
    if (is_contained({"-I", "-D", "-U"}, Name))
      return failure("compiler flags such as '" + Word + "' go after '--'");
    return unknownWord(
        "option", Word.split('=').first,
        to_vector(map_range(Options, [](const Option &O) { return O.Name; })));
  }

  StringRef Value = Word.drop_front(Name.size());
  if (Found->Value.empty())
    return Value.empty() ? Found->Apply("")
                         : failure("'" + Name + "' takes no value");
  if (Value.empty() && !Rest.empty())
    Value = Rest.consume_front();
  else
    Value.consume_front("=");
  if (Value.empty())
    return failure("'" + Name + "' needs a value: " + Found->Value);
  if (Error Failed = Found->Apply(Value))
    return failureAt(Name, std::move(Failed));
  return Error::success();
}

} // namespace

Option textOption(StringRef Name, StringRef Value, StringRef Help,
                  std::string &Target) {
  return {Name, Value, Help, [&Target](StringRef Text) {
            Target = Text;
            return Error::success();
          }};
}

Expected<Operands> applyOptions(ArrayRef<Option> Options,
                                ArrayRef<StringRef> Words) {
  Operands Left;
  while (!Words.empty()) {
    StringRef Word = Words.consume_front();
    if (Word == "--") {
      Left.CompilerFlags.assign(Words.begin(), Words.end());
      break;
    }
    if (!Word.starts_with("-"))
      Left.Words.push_back(Word.str());
    else if (Error Failed = applyOption(Options, Word, Words))
      return Failed;
  }
  return Left;
}

void printOptions(ArrayRef<Option> Options, raw_ostream &Out) {
  constexpr unsigned NameWidth = 22;
  for (const Option &Each : Options) {
    std::string Usage = Each.Name.str();
    if (!Each.Value.empty())
      Usage += (isLong(Each.Name) ? "=" : " ") + Each.Value.str();
    Out << "  " << left_justify(Usage, NameWidth) << "  " << Each.Help << '\n';
  }
}

} // namespace smemlint
