#include "tool/gate/Baseline.h"
#include "tool/base/Failure.h"
#include "tool/base/Files.h"
#include "tool/base/Json.h"
#include "tool/base/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using llvm::sys::path::parent_path;

namespace smemlint {

/// Changes with the layout, and with what goes into a FaultPrint.
constexpr int64_t BaselineVersion = 2;

Expected<Baseline> Baseline::load(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  Expected<Baseline> Known = parse(*Text, Path);
  if (!Known)
    return failureAt(displayPath(workingDirectory(), Path), Known.takeError());
  return Known;
}

Expected<Baseline> Baseline::parse(StringRef Text, StringRef Path) {
  Expected<json::Value> Document = parseJson(Text);
  if (!Document)
    return Document.takeError();
  const json::Object *Top = Document->getAsObject();
  auto Version = Top ? Top->getInteger("baselineVersion") : std::nullopt;
  if (Version && (*Version < 1 || *Version > BaselineVersion))
    return failure("baseline version " + Twine(*Version) +
                   " is not supported; write it again with --write-baseline");
  if (!Version || !Top->getArray("findings"))
    return failure("not a baseline; write one with --write-baseline");

  Baseline Known;
  Known.Root = parent_path(Path);
  const json::Array &Entries = *Top->getArray("findings");
  if (*Version == 1) {
    if (Error Failed = KnownLines::parse(Entries).moveInto(Known.Findings))
      return Failed;
    return Known;
  }
  if (Error Failed = KnownFaults::parse(Entries).moveInto(Known.Findings))
    return Failed;
  if (Error Failed = KnownGaps::parse(*Top, Known.Root).moveInto(Known.Gaps))
    return Failed;
  return Known;
}

Error Baseline::write(StringRef Path, const Report &Whole,
                      SourceFiles &Sources) {
  StringRef Root = parent_path(Path);
  json::Object Top = KnownGaps::record(Whole, Root);
  Top["baselineVersion"] = BaselineVersion;
  Top["findings"] = KnownFaults::record(Whole.Findings, Root, Sources);
  return writeFile(Path, printJson(std::move(Top)));
}

void Baseline::apply(Report &Whole, SourceFiles &Sources) const {
  // Entries get used up, and the findings that are shown have the first claim.
  auto Left = Findings;
  auto Hide = [&](std::vector<Finding> &Some) {
    size_t Before = Some.size();
    std::visit([&](auto &Known) { Known.hide(Some, Root, Sources); }, Left);
    return Before - Some.size();
  };
  Whole.Hidden.Baseline += Hide(Whole.Findings);
  Whole.Hidden.Possible -= Hide(Whole.HeldBack);
}

} // namespace smemlint
