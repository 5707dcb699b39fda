#include "tool/base/SourceFiles.h"
#include "tool/base/Files.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace smemlint {

std::optional<StringRef> SourceFiles::text(StringRef Path) {
  auto [Entry, IsNew] = Texts.try_emplace(Path);
  if (IsNew) {
    auto Found = Unsaved.find(Path.str());
    Entry->second = Found != Unsaved.end() ? Found->second
                                           : expectedToOptional(readFile(Path));
  }
  return Entry->second;
}

const std::vector<StringRef> &SourceFiles::lines(StringRef Path) {
  auto [Entry, IsNew] = Lines.try_emplace(Path);
  StringRef Rest = IsNew ? text(Path).value_or("") : "";
  while (!Rest.empty()) {
    StringRef Line = Rest.take_front(Rest.find_first_of("\r\n"));
    Entry->second.push_back(Line);
    Rest = Rest.drop_front(Line.size());
    Rest = Rest.substr(Rest.starts_with("\r\n") ? 2 : 1);
  }
  return Entry->second;
}

StringRef SourceFiles::line(StringRef Path, unsigned Number) {
  const std::vector<StringRef> &All = lines(Path);
  return Number >= 1 && Number <= All.size() ? All[Number - 1] : "";
}

std::optional<unsigned> SourceFiles::offsetOf(StringRef Path,
                                              LineAndColumn Where) {
  const std::vector<StringRef> &All = lines(Path);
  auto [Line, Column] = Where;
  if (Line < 1 || Line > All.size() || Column < 1 ||
      Column > All[Line - 1].size() + 1)
    return std::nullopt;
  return All[Line - 1].data() - All.front().data() + Column - 1;
}

LineAndColumn SourceFiles::locate(StringRef Path, unsigned Offset) {
  const std::vector<StringRef> &All = lines(Path);
  const char *Byte = All.front().data() + Offset;
  auto Next =
      partition_point(All, [&](StringRef Line) { return Line.data() <= Byte; });
  return {unsigned(Next - All.begin()),
          unsigned(Byte - std::prev(Next)->data() + 1)};
}

} // namespace smemlint
