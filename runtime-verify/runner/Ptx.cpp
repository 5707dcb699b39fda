#include "runtime-verify/runner/Ptx.h"
#include "runtime-verify/runner/Text.h"
#include <algorithm>
#include <cstdlib>
#include <cxxabi.h>
#include <map>

namespace smemlint::runner {
namespace {

/// The path in a `.file` directive, where odd bytes are escaped in octal.
std::string quotedPath(std::string_view Directive) {
  std::string_view Quoted = after(Directive, "\"");
  std::string Path;
  for (size_t I = 0; I < Quoted.size() && Quoted[I] != '"'; ++I) {
    bool IsEscape = Quoted[I] == '\\';
    Path += IsEscape ? '_' : Quoted[I];
    if (IsEscape)
      I += toNumber<unsigned>(Quoted.substr(I + 1, 3)) ? 3 : 1;
  }
  return Path;
}

/// Follows the `.loc` directives of a module, in order.
class LineTable {
public:
  explicit LineTable(const std::vector<std::string_view> &Rows) {
    for (std::string_view Row : Rows)
      if (std::string_view Text = trim(Row); consume(Text, ".file"))
        Paths[before(trim(Text), " ")] = quotedPath(Text);
  }

  PtxLine declare(std::string_view Directive) {
    std::string_view Number = before(trim(after(Directive, ".file")), " ");
    return {concat(".file ", Number, " \"", plainFileName(Paths[Number]), '"')};
  }

  PtxLine locate(std::string_view Directive) {
    SourceLine Written = positionIn(after(Directive, ".loc"));
    Current = Written;
    if (std::string_view Call = after(Directive, "inlined_at");
        !Call.empty() && !contains(Paths[Written[0]], SourcesFolder))
      Current = Resolved.try_emplace(positionIn(Call), positionIn(Call))
                    .first->second;
    Resolved[Written] = Current;
    return {concat(".loc ", Current[0], ' ', Current[1], ' ', Current[2])};
  }

  PtxLine place(std::string_view Text) {
    return {std::string(Text), plainFileName(Paths[Current[0]]),
            toNumber<unsigned>(Current[1]).value_or(0)};
  }

private:
  /// A file's number, a line and a column.
  using SourceLine = std::array<std::string_view, 3>;

  static SourceLine positionIn(std::string_view Text) {
    std::vector<std::string_view> Words = split(Text, " \t,");
    Words.resize(3);
    return {Words[0], Words[1], Words[2]};
  }

  std::map<std::string_view, std::string> Paths;
  std::map<SourceLine, SourceLine> Resolved;
  SourceLine Current;
};

/// Inline assembly puts scopes and several statements on one line.
std::string_view takeStatement(std::string_view &Row) {
  bool IsScope = Row[0] == '{' && contains(Row, ";") && !contains(Row, "},");
  size_t Length = IsScope ? 1 : std::min(Row.find(';'), Row.size() - 1) + 1;
  std::string_view Statement = Row.substr(0, Length);
  Row = trim(Row.substr(Length));
  return Statement;
}

std::string demangle(const std::string &Symbol) {
  char *Text = abi::__cxa_demangle(Symbol.c_str(), nullptr, nullptr, nullptr);
  std::string Name = Text ? Text : Symbol;
  std::free(Text);
  return Name;
}

/// "ns::scan<int, 4>" of "void ns::scan<int, 4>(int*)".
std::string withoutParameters(const std::string &Symbol) {
  std::string Name = demangle(Symbol);
  int Depth = 0;
  for (size_t I = Name.size(); I-- > 0;) {
    Depth += (Name[I] == ')') - (Name[I] == '(');
    if (Depth == 0 && Name[I] == '(')
      return Name.substr(0, I);
  }
  return Name;
}

} // namespace

PtxModule readPtx(std::string_view Text) {
  std::vector<std::string_view> Rows = split(Text, "\n");
  LineTable Table(Rows);
  PtxModule Module;
  bool InSection = false;
  for (std::string_view Whole : Rows) {
    std::string_view Row = trim(before(Whole, "//"));
    std::string_view Directive = Row.substr(0, Row.find_first_of(" \t"));
    if (InSection || Directive == ".section")
      InSection = !contains(Row, "}");
    else if (Directive == ".file")
      Module.push_back(Table.declare(Row));
    else if (Directive == ".loc")
      Module.push_back(Table.locate(Row));
    else if (Directive == ".target")
      Module.push_back({std::string(before(Row, ", debug"))});
    else
      while (!Row.empty())
        Module.push_back(Table.place(takeStatement(Row)));
  }
  return Module;
}

std::string print(const PtxModule &Module) {
  std::string Text;
  for (const PtxLine &Line : Module)
    Text.append(Line.Text).append("\n");
  return Text;
}

std::string_view entryName(const PtxLine &Line) {
  return trim(before(after(Line.Text, ".entry "), "("));
}

std::string findKernel(const PtxModule &Module, const std::string &Symbol) {
  // The compilers differ on internal linkage, and on dependent parameter types.
  std::string Full = demangle(Symbol), Short = withoutParameters(Symbol);
  std::map<std::string, int> Similarity;
  int Best = 1;
  for (const PtxLine &Line : Module) {
    std::string Name(entryName(Line));
    if (Name.empty())
      continue;
    Similarity[Name] = (Name == Symbol) + (demangle(Name) == Full) +
                       (withoutParameters(Name) == Short);
    Best = std::max(Best, Similarity[Name]);
  }
  std::vector<std::string> Matches;
  for (const auto &[Name, Score] : Similarity)
    if (Score == Best)
      Matches.push_back(Name);
  return Matches.size() == 1 ? Matches.front() : "";
}

void pinBlock(PtxModule &Module, const Variant &Launch) {
  for (PtxLine &Line : Module) {
    if (!contains(Line.Text, "ctaid."))
      continue;
    for (size_t Axis = 0; Axis < 3; ++Axis)
      for (const auto &[Register, Value] :
           {std::pair(concat("%ctaid.", "xyz"[Axis]), Launch.BlockIndex[Axis]),
            std::pair(concat("%nctaid.", "xyz"[Axis]), Launch.Grid[Axis])})
        if (size_t At = Line.Text.find(Register); At != std::string::npos)
          Line.Text.replace(At, Register.size(), std::to_string(Value));
  }
}

} // namespace smemlint::runner
