#include "runtime-verify/runner/Text.h"
#include <algorithm>
#include <cstdio>
#include <fstream>

namespace smemlint::runner {

std::string_view trim(std::string_view Text) {
  constexpr std::string_view Blanks = " \t\r\n";
  Text.remove_prefix(std::min(Text.find_first_not_of(Blanks), Text.size()));
  return Text.substr(0, Text.find_last_not_of(Blanks) + 1);
}

std::vector<std::string_view> split(std::string_view Text,
                                    std::string_view Separators) {
  std::vector<std::string_view> Pieces;
  for (size_t Start = 0; Start < Text.size();) {
    size_t End = std::min(Text.find_first_of(Separators, Start), Text.size());
    if (End > Start)
      Pieces.push_back(Text.substr(Start, End - Start));
    Start = End + 1;
  }
  return Pieces;
}

std::string plainFileName(std::string_view Path) {
  std::string Name(Path.substr(Path.rfind('/') + 1));
  for (char &C : Name)
    if (C <= ' ' || C > '~' || C == '"' || C == '\\' || C == ':')
      C = '_';
  return Name;
}

std::optional<std::string> loadText(const std::string &Path) {
  std::ifstream In(Path, std::ios::binary);
  if (!In)
    return std::nullopt;
  return concat(In.rdbuf());
}

bool saveText(const std::string &Path, std::string_view Text) {
  std::string Partial = Path + ".partial";
  std::ofstream Out(Partial, std::ios::binary);
  Out << Text;
  Out.close();
  return Out && std::rename(Partial.c_str(), Path.c_str()) == 0;
}

} // namespace smemlint::runner
