// Seeks each finding's repair in a worker of its own, through the cache.

#include "engine/fixes/Proposals.h"
#include "engine/ir/Serialize.h"
#include "tool/base/Digest.h"
#include "tool/pipeline/StageRunner.h"
#include "tool/project/Variants.h"
#include "tool/repair/Repairs.h"

using namespace llvm;

namespace smemlint {

/// Each repair analyses its unit again, so their cost grows with the square.
constexpr unsigned MaxRepairsPerUnit = 24;

/// The lowered code says nothing of spelling and layout, so the text counts
/// too.
static std::string keyOf(const Finding &Found, ArrayRef<ParsedUnit> Units,
                         SourceFiles &Sources) {
  std::vector<const ParsedUnit *> Around = unitsAround(Units, Found);
  std::string Key =
      "repair" + ir::serialize(Found) + ir::serialize(optionsFor(Around));
  for (const ParsedUnit *Unit : Around) {
    Key += ir::serialize(Unit->Source.Request) + digest(Unit->Packed.Bytes);
    for (const std::string &File : Unit->Source.Reads)
      Key += digest(Sources.text(File).value_or(""));
  }
  return Key;
}

Error StageRunner::repair(ArrayRef<ParsedUnit> Units, SourceFiles &Sources,
                          MutableArrayRef<Finding> Findings) {
  auto Take = [](Finding &Found, StringRef Bytes) {
    return !errorToBool(
        ir::deserialize<std::optional<Fix>>(Bytes).moveInto(Found.Repair));
  };
  StringMap<unsigned> Sought;
  std::vector<WorkerTask> Tasks;
  size_t Finished = 0;
  for (Finding &Found : Findings) {
    if (Found.Cure == FixKind::None ||
        ++Sought[Found.Evidence.UnitPath] > MaxRepairsPerUnit)
      continue;
    auto Variants = withVariantsOf(Found, Units);
    std::string Key =
        keyOf(Found, Variants ? ArrayRef(*Variants) : Units, Sources);
    if (auto Bytes = Results.load(Key); Bytes && Take(Found, *Bytes))
      continue;
    auto Work = [&]() -> Expected<std::string> {
      auto Own = withVariantsOf(Found, Units);
      return ir::serialize(findRepair(
          {Own ? ArrayRef(*Own) : Units, Sources.overlay(), PrecompiledFolder},
          Found));
    };
    // A worker that dies costs the repair only, and the finding stands.
    auto Done = [&, Key](Expected<std::string> Result) {
      auto Bytes = expectedToOptional(std::move(Result));
      if (Bytes && Take(Found, *Bytes))
        Results.store(Key, *Bytes);
      progress("repairing", ++Finished, Tasks.size());
    };
    Tasks.push_back({Work, Done, Options.Limits});
  }
  progress("repairing", 0, Tasks.size());
  Error Failed = runInWorkers(Tasks, Options.Jobs);
  Results.trim();
  return Failed;
}

} // namespace smemlint
