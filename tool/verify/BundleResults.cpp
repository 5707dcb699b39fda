#include "tool/verify/BundleResults.h"
#include "runtime-verify/runner/GpuVerdict.h"
#include "runtime-verify/runner/Observation.h"
#include "tool/base/Failure.h"
#include "tool/base/Files.h"
#include "tool/base/Json.h"
#include "tool/base/Paths.h"
#include "tool/verify/BundleFolder.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using json::Array;
using json::Object;

namespace smemlint {
namespace {

template <typename T> Error loadRecord(const std::string &Path, T &Value) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  std::string Problem = runner::parse(*Text, Value);
  return Problem.empty() ? Error::success() : failure(Path + ": " + Problem);
}

Expected<json::Value> loadJson(const std::string &Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  Expected<json::Value> Root = parseJson(*Text);
  if (!Root)
    return failureAt(Path, Root.takeError());
  return Root;
}

/// The objects in the array \p Key of \p Parent.
std::vector<Object *> objectsIn(Object *Parent, StringRef Key) {
  std::vector<Object *> Objects;
  if (Array *Items = Parent ? Parent->getArray(Key) : nullptr)
    for (json::Value &Item : *Items)
      if (Object *Each = Item.getAsObject())
        Objects.push_back(Each);
  return Objects;
}

Error notThePlans(StringRef Path) {
  return failure(Path + ": these are not the findings of the bundle's plan");
}

} // namespace

Expected<BundleResults> BundleResults::load(StringRef Folder) {
  BundleResults Loaded;
  Loaded.Folder = Folder;
  if (Error Failed =
          loadRecord(joinPath(Folder, runner::PlanFile), Loaded.Whole))
    return Failed;
  std::string Path = joinPath(Folder, runner::ResultsFile);
  if (!sys::fs::exists(Path))
    return failure("'" + Folder +
                   "' has no results yet; start its 'run' on a machine with a "
                   "GPU, and copy the file 'results' back");
  if (Error Failed = loadRecord(Path, Loaded.Seen))
    return Failed;
  if (std::string Problem = runner::mismatch(Loaded.Whole, Loaded.Seen);
      !Problem.empty())
    return failure(Path + ": " + Problem);
  return Loaded;
}

Expected<std::string> BundleResults::render(ResultsFormat Format) const {
  if (Format == ResultsFormat::Text)
    return runner::printTable(Whole, Seen);
  return Format == ResultsFormat::Json ? renderJson() : renderSarif();
}

ExitCode BundleResults::exitCode() const {
  return ExitCode(runner::exitCodeOf(Whole, Seen));
}

std::set<std::string> BundleResults::inputs() const {
  return {joinPath(Folder, runner::PlanFile),
          joinPath(Folder, runner::ResultsFile), joinPath(Folder, JsonFile),
          joinPath(Folder, SarifFile)};
}

Object BundleResults::machine() const {
  return Object{{"device", validUtf8(Seen.Device)},
                {"arch", Seen.DeviceArch},
                {"compiler", validUtf8(Seen.Compiler)},
                {"sanitizer", validUtf8(Seen.Sanitizer)}};
}

Object BundleResults::verification(size_t Index) const {
  const runner::Case &TheCase = Whole.Cases[Index];
  Array Runs;
  for (const runner::Run &Each : Seen.Runs[Index]) {
    runner::Observation Saw = runner::observe(TheCase, Each);
    Runs.push_back(Object{{"variant", Each.IsFixed ? "fixed" : "flagged"},
                          {"method", nameOf(Each.How)},
                          {"fill", nameOf(Each.Data)},
                          {"saw", nameOf(Saw.Seen)},
                          {"summary", validUtf8(Saw.Text)}});
  }
  runner::ExplainedVerdict Found =
      runner::judge(TheCase, Seen.Runs[Index], Seen.DeviceArch);
  return Object{{"verdict", nameOf(Found.Result)},
                {"evidence", validUtf8(Found.Evidence)},
                {"fixEvidence", validUtf8(Found.FixEvidence)},
                {"runs", std::move(Runs)}};
}

Expected<std::string> BundleResults::renderJson() const {
  std::string Path = joinPath(Folder, JsonFile);
  Expected<json::Value> Root = loadJson(Path);
  if (!Root)
    return Root.takeError();
  Object *Top = Root->getAsObject();
  std::vector<Object *> Findings = objectsIn(Top, "findings");
  if (!Top || Findings.size() != Whole.Cases.size())
    return notThePlans(Path);
  for (auto [Index, Each] : enumerate(Findings))
    (*Each)["verification"] = verification(Index);
  (*Top)["verifiedOn"] = machine();
  return printJson(*Root);
}

Expected<std::string> BundleResults::renderSarif() const {
  std::string Path = joinPath(Folder, SarifFile);
  Expected<json::Value> Root = loadJson(Path);
  if (!Root)
    return Root.takeError();
  std::vector<Object *> Runs = objectsIn(Root->getAsObject(), "runs");
  if (Runs.size() != 1)
    return notThePlans(Path);
  std::vector<Object *> Results = objectsIn(Runs.front(), "results");
  if (Results.size() != Whole.Cases.size())
    return notThePlans(Path);
  for (auto [Index, Each] : enumerate(Results)) {
    Object *Properties = Each->getObject("properties"),
           *Message = Each->getObject("message");
    if (!Properties || !Message)
      return notThePlans(Path);
    Object Verified = verification(Index);
    // Viewers show the message, and few show properties.
    (*Message)["text"] = (Message->getString("text").value_or("") +
                          "\nOn a GPU: " + *Verified.getString("verdict"))
                             .str();
    (*Properties)["verification"] = std::move(Verified);
  }
  (*Runs.front())["properties"] = Object{{"verifiedOn", machine()}};
  return printJson(*Root);
}

} // namespace smemlint
