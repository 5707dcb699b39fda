#include "tool/gate/Baseline.h"
#include "tool/base/Failure.h"
#include "tool/base/Files.h"
#include "tool/base/Json.h"
#include "tool/base/Paths.h"
#include "tool/gate/Fingerprint.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using llvm::sys::path::parent_path;

namespace smemlint {

/// Changes with the layout, and with what goes into a fingerprint.
constexpr int64_t BaselineVersion = 1;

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
  if (Version && *Version != BaselineVersion)
    return failure("baseline version " + Twine(*Version) +
                   " is not supported; write it again with --write-baseline");
  if (!Version || !Top->getArray("findings"))
    return failure("not a baseline; write one with --write-baseline");

  Baseline Known;
  Known.Root = parent_path(Path);
  for (auto [Position, Value] : enumerate(*Top->getArray("findings"))) {
    const json::Object *Entry = Value.getAsObject();
    auto Print = Entry ? Entry->getString("fingerprint") : std::nullopt;
    if (!Print)
      return failure("finding " + Twine(Position + 1) + " has no fingerprint");
    ++Known.Counts[*Print];
  }
  return Known;
}

Error Baseline::write(StringRef Path, ArrayRef<Finding> Findings,
                      SourceFiles &Sources) {
  StringRef Root = parent_path(Path);
  json::Array Entries;
  for (const Finding &Found : Findings)
    Entries.push_back(
        json::Object{{"check", Found.CheckName},
                     {"file", validUtf8(relativePath(Root, Found.Where.File))},
                     {"fingerprint", fingerprint(Found, Root, Sources)},
                     {"message", validUtf8(Found.Message)}});
  return writeFile(Path,
                   printJson(json::Object{{"baselineVersion", BaselineVersion},
                                          {"findings", std::move(Entries)}}));
}

void Baseline::apply(Report &Whole, SourceFiles &Sources) const {
  StringMap<size_t> Left = Counts;
  Whole.Hidden.Baseline += std::erase_if(Whole.Findings, [&](const Finding &F) {
    size_t &Count = Left[fingerprint(F, Root, Sources)];
    if (Count == 0)
      return false;
    --Count;
    return true;
  });
}

} // namespace smemlint
