#include "tool/gate/KnownLines.h"
#include "engine/finding/Occurrences.h"
#include "tool/base/Failure.h"
#include "tool/gate/Fingerprint.h"
#include <set>

using namespace llvm;

namespace smemlint {

Expected<KnownLines> KnownLines::parse(const json::Array &Entries) {
  KnownLines Known;
  for (auto [Position, Value] : enumerate(Entries)) {
    const json::Object *Entry = Value.getAsObject();
    auto Print = Entry ? Entry->getString("fingerprint") : std::nullopt;
    if (!Print)
      return failure("finding " + Twine(Position + 1) + " has no fingerprint");
    ++Known.Counts[*Print];
  }
  return Known;
}

bool KnownLines::take(StringRef Print) {
  auto Entry = Counts.find(Print);
  if (Entry == Counts.end() || Entry->second == 0)
    return false;
  --Entry->second;
  return true;
}

/// Every fingerprint under which \p Found may have been reported before it
/// merged with others or moved.
static std::vector<std::string>
formerPrints(const Finding &Found, StringRef Root, SourceFiles &Sources) {
  std::set<std::string> Checks;
  std::set<StringRef> Kernels;
  std::set<SourceSpan> Lines;
  auto AddLine = [&](const SourceSpan &Where) {
    if (!Where.File.empty())
      Lines.insert({Where.File, Where.Line});
  };
  for (const Finding *One : occurrencesOf(Found)) {
    Kernels.insert(kernelOf(*One));
    for (const FaultSite &Site : sitesOf(*One)) {
      Checks.insert(Site.CheckName);
      AddLine(Site.Where);
      AddLine(Site.Other);
    }
    for (const Note &Each : One->Notes)
      AddLine(Each.Where);
  }
  std::vector<std::string> Prints;
  for (const std::string &Check : Checks)
    for (StringRef Kernel : Kernels)
      for (const SourceSpan &Line : Lines)
        Prints.push_back(fingerprint(Check, Line, Kernel, Root, Sources));
  return Prints;
}

void KnownLines::hide(std::vector<Finding> &Findings, StringRef Root,
                      SourceFiles &Sources) {
  // A finding that stayed where it was has the first claim to its entry.
  std::erase_if(Findings, [&](const Finding &Found) {
    return take(fingerprint(Found, Root, Sources));
  });
  std::erase_if(Findings, [&](const Finding &Found) {
    return any_of(formerPrints(Found, Root, Sources),
                  [&](StringRef Print) { return take(Print); });
  });
}

} // namespace smemlint
