#include "tool/output/Formats.h"
#include "tool/base/Failure.h"
#include "tool/base/Paths.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace smemlint {

Expected<Renderer> findRenderer(StringRef Name) {
  constexpr std::pair<StringRef, Renderer> Formats[] = {
      {"text", renderText},
      {"json", renderJson},
      {"sarif", renderSarif},
      {"gitlab", renderGitLab},
      {"github", renderGitHub}};
  for (auto [Known, Render] : Formats)
    if (Known == Name)
      return Render;
  return unknownWord("format", Name, to_vector(make_first_range(Formats)));
}

std::string describePlace(const SourceSpan &Where, StringRef Root) {
  std::string Place = displayPath(Root, Where.File);
  // GitHub Actions takes a line of the log that starts with "::" for a command.
  if (StringRef(Place).ltrim().starts_with("::"))
    Place.insert(0, "./");
  if (Where.Line > 0)
    Place += ":" + utostr(Where.Line);
  if (Where.Line > 0 && Where.Column > 0)
    Place += ":" + utostr(Where.Column);
  return Place;
}

std::string messageWithNotes(const Finding &Found, StringRef Root) {
  std::string Text = Found.Message;
  for (const Note &Each : Found.Notes) {
    Text += '\n';
    if (!Each.Where.File.empty())
      Text += describePlace(Each.Where, Root) + ": ";
    Text += Each.Message;
  }
  return Text;
}

} // namespace smemlint
