#include "tool/output/CheckPages.h"
#include "engine/finding/CheckInfo.h"

using namespace llvm;

namespace smemlint {

StringRef checkPage(Check Id) {
  static constexpr std::pair<StringLiteral, StringLiteral> Pages[] = {
#include "CheckPages.inc"
  };
  for (auto [Name, Text] : Pages)
    if (Name == checkName(Id).str() + ".md")
      return Text;
  return "";
}

std::string checkIntroduction(Check Id) {
  StringRef AfterTitle = checkPage(Id).split("\n\n").second;
  std::string Paragraph = AfterTitle.split("\n\n").first.str();
  std::ranges::replace(Paragraph, '\n', ' ');
  return Paragraph;
}

} // namespace smemlint
