#include "engine/clang/text/TextIndex.h"
#include "engine/clang/text/Lexing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint {
namespace {

using Tokens = ArrayRef<TextToken>;

/// Calls \p Visit with the position of each token outside round brackets.
void forEachOutsideBrackets(Tokens Head, function_ref<void(size_t)> Visit) {
  unsigned Open = 0;
  for (auto [Position, Token] : enumerate(Head)) {
    Open -= Open > 0 && Token.Spelling == ")";
    if (Open == 0)
      Visit(Position);
    Open += Token.Spelling == "(";
  }
}

/// Whether `Word(...)` only decorates a declaration.
bool isDecoration(StringRef Word) {
  return (Word.starts_with("__") && Word.ends_with("__")) ||
         is_contained({"alignas", "decltype", "noexcept", "requires", "sizeof",
                       "throw", "_Pragma"},
                      Word);
}

/// The position of the `<` that the `>` at the end of \p Head closes.
size_t startOfArguments(Tokens Head) {
  int Open = 0;
  for (size_t I = Head.size(); I-- > 0;) {
    StringRef Word = Head[I].Spelling;
    Open += int(Word.count('>')) - int(Word == "<");
    if (Open == 0)
      return I;
  }
  return 0;
}

/// The name before the last parameter list; null if \p Head has none.
const TextToken *functionName(Tokens Head) {
  const TextToken *Name = nullptr;
  bool InInitialisers = false;
  forEachOutsideBrackets(Head, [&](size_t I) {
    StringRef Word = Head[I].Spelling;
    if (Word == "operator")
      Name = &Head[I];
    InInitialisers |= Word == "operator" || (Name && Word == ":");
    if (Word != "(" || I == 0 || InInitialisers)
      return;
    if (Head[I - 1].Spelling.starts_with(">"))
      I = startOfArguments(Head.take_front(I));
    if (I > 0 && Head[I - 1].IsName && !isDecoration(Head[I - 1].Spelling))
      Name = &Head[I - 1];
  });
  return Name;
}

/// The name after the last `struct`, `class` or `union`, unless a parameter
/// list follows it.
const TextToken *className(Tokens Head) {
  const TextToken *Name = nullptr;
  bool IsNext = false;
  forEachOutsideBrackets(Head, [&](size_t I) {
    StringRef Word = Head[I].Spelling;
    if (is_contained({"struct", "class", "union"}, Word))
      IsNext = true;
    else if (Head[I].IsName && !isDecoration(Word) &&
             std::exchange(IsNext, false))
      Name = &Head[I];
  });
  const TextToken *Function = functionName(Head);
  return Name && (!Function || Function < Name) ? Name : nullptr;
}

const TextToken *variableName(Tokens Declaration) {
  Declaration = Declaration.take_until(
      [](const TextToken &Token) { return Token.Spelling == "["; });
  return !Declaration.empty() && Declaration.back().IsName ? &Declaration.back()
                                                           : nullptr;
}

/// From the brace at the start of \p Code to its partner. No function or class
/// holds a kernel, so one ends a body whose brace an error left open.
Tokens bracedPart(Tokens Code) {
  size_t Length = 1;
  while (Length < Code.size() && Code[Length].Spelling != "__global__") {
    const TextToken &Token = Code[Length++];
    if (Token.Spelling == "}" && Token.Depth <= Code.front().Depth)
      break;
  }
  return Code.take_front(Length);
}

bool opensNamespace(Tokens Head) {
  return mentions(Head, "namespace") ||
         (!Head.empty() && Head.back().Spelling.starts_with("\"C"));
}

void findDefinitions(Tokens Code, std::vector<TextDefinition> &Found) {
  // Where the outermost class template around the present token ends.
  size_t EndOfTemplate = 0;
  unsigned Brackets = 0;
  for (size_t Start = 0, I = 0; I < Code.size(); ++I) {
    StringRef Word = Code[I].Spelling;
    Brackets += int(Word == "(") - int(Brackets > 0 && Word == ")");
    if (Word == ";" || Word == "__global__")
      Brackets = 0;
    if (Brackets > 0 || (Word != ";" && Word != "{" && Word != "}"))
      continue;
    Tokens Head = Code.slice(Start, I - Start);
    if (Word == ";" && mentions(Head, "__shared__") && variableName(Head))
      Found.push_back(
          {TextDefinition::Variable, *variableName(Head), {}, Head});
    if (Word == "{" && !opensNamespace(Head)) {
      Tokens Body = bracedPart(Code.drop_front(I));
      bool IsTemplate = I < EndOfTemplate || mentions(Head, "template");
      if (const TextToken *Class = className(Head)) {
        Found.push_back(
            {TextDefinition::Class, *Class, Head, Body, IsTemplate});
        if (IsTemplate)
          EndOfTemplate = std::max(EndOfTemplate, I + Body.size());
      } else {
        if (const TextToken *Name = functionName(Head))
          Found.push_back(
              {TextDefinition::Function, *Name, Head, Body, IsTemplate});
        I += Body.size() - 1;
      }
    }
    Start = I + 1;
  }
}

} // namespace

std::string TextConditional::Branch::text() const {
  std::string Text = "#";
  const char *End = Directive.front().Spelling.data();
  for (const TextToken &Token : Directive) {
    if (Token.Spelling.data() != End)
      Text += ' ';
    Text += Token.Spelling;
    End = Token.Spelling.end();
  }
  return Text;
}

TextIndex::TextIndex(StringRef Text) {
  const char *Counted = Text.data(), *LineStart = Counted;
  unsigned Line = 1;
  int Depth = 0;
  // Each branch of an #if may open a brace that is closed once.
  std::vector<int> DepthsAtIf;
  bool InDirective = false;
  forEachToken(Text, [&](const RawToken &Raw) {
    StringRef Word = Raw.Spelling;
    for (; Counted != Word.data(); ++Counted)
      if (*Counted == '\n' || (*Counted == '\r' && Counted[1] != '\n')) {
        ++Line;
        LineStart = Counted + 1;
      }
    TextToken Token = {Word, Line, unsigned(Word.data() - LineStart) + 1,
                       Raw.IsName};
    if (Raw.StartsLine)
      InDirective = Word == "#";
    if (Raw.StartsLine && InDirective) {
      Directives.emplace_back();
    } else if (!InDirective) {
      Token.Depth = Depth -= Word == "}";
      Depth += Word == "{";
      Code.push_back(Token);
    } else {
      bool IsKeyword = Directives.back().empty();
      Directives.back().push_back(Token);
      if (IsKeyword && Word.starts_with("if"))
        DepthsAtIf.push_back(Depth);
      else if (IsKeyword && !DepthsAtIf.empty() && Word.starts_with("el"))
        Depth = DepthsAtIf.back();
      else if (IsKeyword && !DepthsAtIf.empty() && Word == "endif")
        DepthsAtIf.pop_back();
    }
  });
  readDirectives();
  findDefinitions(Code, Definitions);
}

void TextIndex::readDirectives() {
  std::vector<size_t> Open;
  for (Tokens Words : Directives) {
    if (Words.empty())
      continue;
    StringRef Keyword = Words[0].Spelling;
    if (Keyword == "define" && Words.size() > 1)
      Definitions.push_back(
          {TextDefinition::Macro, Words[1], {}, Words.drop_front(2)});
    if (Keyword.starts_with("if")) {
      Open.push_back(Conditionals.size());
      Conditionals.emplace_back();
    }
    if (Open.empty())
      continue;
    TextConditional &Innermost = Conditionals[Open.back()];
    if (Keyword.starts_with("if") || Keyword.starts_with("el")) {
      Innermost.Branches.push_back({Words[0].Line, Words});
    } else if (Keyword == "endif") {
      Innermost.EndLine = Words[0].Line;
      Open.pop_back();
    }
  }
}

bool mentions(ArrayRef<TextToken> Tokens, StringRef Word) {
  return any_of(Tokens,
                [&](const TextToken &Token) { return Token.Spelling == Word; });
}

bool selectsOtherPlatform(StringRef Macro) {
  return any_of(split(Macro, '_'), [](StringRef Part) {
    return is_contained({"HIP", "HIPCC", "ROCM", "AMD", "MUSA", "SYCL"},
                        StringRef(Part.upper()));
  });
}

} // namespace smemlint
