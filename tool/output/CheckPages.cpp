#include "tool/output/CheckPages.h"

using namespace llvm;

namespace smemlint {

StringRef checkPage(const Check *One) {
  static constexpr std::pair<StringLiteral, StringLiteral> Pages[] = {
#include "CheckPages.inc"
  };
  for (auto [Name, Text] : Pages)
    if (Name == One->Name.str() + ".md")
      return Text;
  return "";
}

std::string checkIntroduction(const Check *One) {
  StringRef AfterTitle = checkPage(One).split("\n\n").second;
  std::string Paragraph = AfterTitle.split("\n\n").first.str();
  std::ranges::replace(Paragraph, '\n', ' ');
  return Paragraph;
}

} // namespace smemlint
