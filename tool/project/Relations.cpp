#include "tool/project/Relations.h"
#include "tool/project/SourceTree.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using llvm::sys::path::parent_path;

namespace smemlint {
namespace {

bool readsAny(const SourceUnit &Unit, TextSummaries &Texts,
              bool TextSummary::*Trait) {
  return any_of(Unit.Reads,
                [&](StringRef File) { return Texts.of(File).*Trait; });
}

bool definesItself(const SourceUnit &Unit, TextSummaries &Texts,
                   StringRef Name) {
  return any_of(Unit.Reads, [&](StringRef File) {
    return Texts.of(File).Defines.contains(Name);
  });
}

bool areNeighbours(StringRef First, StringRef Second) {
  First = parent_path(First);
  Second = parent_path(Second);
  return First == Second || First == parent_path(Second) ||
         Second == parent_path(First);
}

} // namespace

Launchers::Launchers(ArrayRef<const SourceUnit *> Units, TextSummaries &Texts)
    : Texts(Texts) {
  // A launch may be in one file and its kernel in the next.
  StringSet<> FoldersWithShared;
  for (const SourceUnit *Unit : Units)
    if (readsAny(*Unit, Texts, &TextSummary::HasShared))
      FoldersWithShared.insert(parent_path(Unit->Request.Path));

  for (const SourceUnit *Unit : Units) {
    if (!FoldersWithShared.contains(parent_path(Unit->Request.Path)) ||
        !readsAny(*Unit, Texts, &TextSummary::HasLaunch))
      continue;
    for (StringRef File : Unit->Reads)
      if (File == Unit->Request.Path || Texts.of(File).HasLaunch)
        for (StringRef Name : Texts.of(File).Defines)
          Definers[Name].push_back(Unit);
  }
}

bool Launchers::areCalledBy(StringRef File,
                            function_ref<ArrayRef<std::string>()> Reads) const {
  if (Definers.empty() || Texts.of(File).isForOtherPlatform())
    return false;
  const TextSummary &Caller = Texts.of(File);
  for (StringRef Name : Caller.Uses) {
    auto Found = Definers.find(Name);
    if (Found == Definers.end() || Caller.Defines.contains(Name))
      continue;
    for (const SourceUnit *Definer : Found->second) {
      // Two files with a main each are two programs.
      if (Caller.HasMain && Texts.of(Definer->Request.Path).HasMain)
        continue;
      if (areNeighbours(File, Definer->Request.Path))
        return true;
      for (StringRef Header : Reads())
        if (Texts.of(Header).Declares.contains(Name) &&
            is_contained(Definer->Reads, Header))
          return true;
    }
  }
  return false;
}

void keepRelated(Project &Whole, StringRef Edited, TextSummaries &Texts) {
  auto IsTouched = [&](const SourceUnit &Unit) {
    return is_contained(Unit.Reads, Edited);
  };
  std::vector<SourceUnit> &Units = Whole.Units;
  DenseMap<StringRef, std::vector<unsigned>> Definers;
  for (auto [Position, Unit] : enumerate(Units))
    for (StringRef File : Unit.Reads)
      if (sourceKind(File) != SourceKind::Header)
        for (StringRef Name : Texts.of(File).Defines)
          Definers[Name].push_back(Position);

  IntEqClasses Programs(Units.size());
  for (auto [Position, Unit] : enumerate(Units))
    for (StringRef File : Unit.Reads)
      for (StringRef Name : Texts.of(File).Uses)
        if (auto Found = Definers.find(Name);
            Found != Definers.end() && !definesItself(Unit, Texts, Name))
          for (unsigned Definer : Found->second)
            Programs.join(Position, Definer);

  DenseSet<unsigned> Affected;
  for (auto [Position, Unit] : enumerate(Units))
    if (IsTouched(Unit))
      Affected.insert(Programs.findLeader(Position));
  std::vector<SourceUnit> Kept;
  for (auto [Position, Unit] : enumerate(Units))
    if (Affected.contains(Programs.findLeader(Position)))
      Kept.push_back(std::move(Unit));
  Units = std::move(Kept);
  erase_if(Whole.Included, std::not_fn(IsTouched));
}

} // namespace smemlint
