#include "tool/pipeline/AffectedUnits.h"
#include "tool/base/Paths.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using llvm::sys::path::parent_path;

namespace smemlint {

static bool isBelowChangedConfig(StringRef File, Changes &Changed) {
  for (StringRef Folder = parent_path(File); !Folder.empty();
       Folder = parent_path(Folder))
    for (StringRef Name : ConfigFileNames)
      if (Changed.includes(joinPath(Folder, Name)))
        return true;
  return false;
}

static bool isTouched(const ParsedUnit &Unit, Changes &Changed) {
  const SourceUnit &Source = Unit.Source;
  auto IsChanged = [&](StringRef File) { return Changed.includes(File); };
  auto LostNamesake = [&](StringRef File) {
    return Changed.hasDeletedNamesakeOf(File);
  };
  // A path that could not be read at all may hide anything.
  if (Source.Reads.empty())
    return true;
  // Dependencies has every place where the parse looked for a header. Reads
  // stands in if the parse failed, and has the headers of inferred folders,
  // which are chosen by name from the whole project.
  return any_of(Unit.Packed.Dependencies, IsChanged) ||
         any_of(Source.Reads, IsChanged) ||
         any_of(drop_begin(Source.Reads), LostNamesake) ||
         any_of(Source.AbsentIncludes, LostNamesake) ||
         isBelowChangedConfig(Source.Request.Path, Changed);
}

void keepAffected(std::vector<ParsedUnit> &Units, Changes &Changed) {
  IntEqClasses Groups = groupBySymbols(Units);
  DenseSet<unsigned> Affected;
  for (auto [Position, Unit] : enumerate(Units))
    if (isTouched(Unit, Changed))
      Affected.insert(Groups.findLeader(Position));
  std::vector<ParsedUnit> Kept;
  for (auto [Position, Unit] : enumerate(Units))
    if (Affected.contains(Groups.findLeader(Position)))
      Kept.push_back(std::move(Unit));
  Units = std::move(Kept);
}

} // namespace smemlint
