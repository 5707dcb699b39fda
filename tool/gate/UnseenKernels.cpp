#include "tool/gate/UnseenKernels.h"
#include "engine/clang/text/Lexing.h"
#include "tool/gate/GapCauses.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace smemlint {

/// The last name of \p Tokens outside template arguments: `k` in `ns::k<T, 4>`.
static StringRef lastName(ArrayRef<RawToken> Tokens) {
  size_t Open = 0;
  for (const RawToken &Token : reverse(Tokens)) {
    if (Token.IsName && Open == 0)
      return Token.Spelling;
    if (Token.Spelling.find_first_not_of('>') == StringRef::npos)
      Open += Token.Spelling.size();
    else if (Token.Spelling == "<" && Open > 0)
      --Open;
  }
  return "";
}

/// The names point into \p Text.
static std::vector<StringRef> namesLaunched(StringRef Text) {
  std::vector<RawToken> Tokens;
  forEachToken(Text, [&](const RawToken &Token) { Tokens.push_back(Token); });
  std::vector<StringRef> Names;
  for (size_t I = 1; I + 1 < Tokens.size(); ++I) {
    ArrayRef<RawToken> Before = ArrayRef(Tokens).take_front(I);
    StringRef Own = Tokens[I].Spelling, Next = Tokens[I + 1].Spelling;
    if (Own == "<<" && Next == "<" && Before.back().Spelling != "operator") {
      Names.push_back(lastName(Before));
    } else if (Next == "(" && (Own == "cudaLaunchKernel" ||
                               Own == "cudaLaunchCooperativeKernel")) {
      Names.push_back(lastName(ArrayRef(Tokens).drop_front(I).take_until(
          [](const RawToken &Token) { return Token.Spelling == ","; })));
    }
  }
  erase(Names, "");
  return Names;
}

static std::string whyUnseen(const FileReport &File) {
  std::string Start = "it is launched here, but its definition is not in sight";
  for (const ParseProblem *Problem : rootProblems(File))
    if (Problem->IsAbsentHeader && !Problem->HasStandIn)
      return Start + ": " + Problem->Message;
  return Start + "; add the file or folder that defines it to the paths";
}

std::vector<KernelCoverage> kernelsLaunchedIn(ArrayRef<FileReport> Files,
                                              SourceFiles &Sources) {
  std::vector<KernelCoverage> Kernels;
  for (const FileReport &File : Files) {
    std::optional<StringRef> Text = Sources.text(File.Path);
    if (!Text || !File.Failure.empty())
      continue;
    StringSet<> Seen;
    for (StringRef Name : namesLaunched(*Text)) {
      if (!Seen.insert(Name).second)
        continue;
      auto [Line, Column] =
          Sources.locate(File.Path, Name.data() - Text->data());
      SourceSpan Where = {File.Path, Line, Column, Line,
                          Column + unsigned(Name.size())};
      Kernels.push_back({.Name = Name.str(),
                         .Where = Where,
                         .Extent = Coverage::None,
                         .Reasons = {{Role::Detail, Where, whyUnseen(File)}}});
    }
  }
  return Kernels;
}

} // namespace smemlint
