#include "engine/clang/text/EditedText.h"
#include "clang/Tooling/Core/Replacement.h"

using namespace llvm;
using clang::tooling::Replacement;
using clang::tooling::Replacements;

namespace smemlint {

unsigned EditedText::originOf(unsigned Offset) const {
  for (const TextEdit &Each : Edits) {
    if (Offset < Each.Begin + Each.Text.size())
      return std::min(Offset, Each.Begin);
    Offset = Offset - Each.Text.size() + (Each.End - Each.Begin);
  }
  return Offset;
}

std::optional<EditedText> applyEdits(const std::string &Old,
                                     ArrayRef<TextEdit> Edits) {
  // Clang refuses two insertions at one place, so they are joined first.
  std::map<unsigned, std::string> Insertions;
  std::vector<Replacement> Wanted;
  for (const auto &[Begin, End, Text] : Edits) {
    if (Begin == End)
      Insertions[Begin] += Text;
    else
      Wanted.emplace_back("", Begin, End - Begin, Text);
  }
  for (const auto &[Offset, Text] : Insertions)
    Wanted.emplace_back("", Offset, 0, Text);

  Replacements All;
  for (const Replacement &Each : Wanted)
    if (errorToBool(All.add(Each)))
      return std::nullopt;
  EditedText Result;
  if (errorToBool(applyAllReplacements(Old, All).moveInto(Result.Text)))
    return std::nullopt;
  for (const Replacement &Each : All)
    Result.Edits.push_back({Each.getOffset(),
                            Each.getOffset() + Each.getLength(),
                            Each.getReplacementText().str()});
  return Result;
}

} // namespace smemlint
