#include "tool/project/ParsedUnit.h"
#include "engine/ir/Serialize.h"
#include "llvm/Support/xxhash.h"
#include <unordered_map>

using namespace llvm;

namespace smemlint {
namespace {

Linkage linkageOf(const ir::Unit &Unit) {
  Linkage Links;
  auto Hash = [&](ir::StringId Id) { return xxh3_64bits(Unit.Strings[Id]); };
  auto NoteKernelAt = [&](ir::LocId Id) {
    const ir::Location &Where = Unit.Locations[Id];
    if (Id != 0 && !Where.InLibrary)
      Links.KernelFiles.push_back(Hash(Where.File));
  };
  for (const ir::Function &Function : Unit.Functions) {
    if (Function.InLibrary)
      continue;
    if (!Function.HasBody)
      Links.Needs.push_back(Hash(Function.Symbol));
    else if (Function.IsExported)
      Links.Provides.push_back(Hash(Function.Symbol));
    if (Function.IsKernel)
      NoteKernelAt(Function.Loc);
  }
  for (const ir::Global &Global : Unit.Globals)
    if (Global.IsExported && Global.Where != ir::Space::DynamicShared)
      (Global.IsDefined ? Links.Provides : Links.Needs)
          .push_back(Hash(Global.Symbol));
  for (const ir::SkippedKernel &Kernel : Unit.SkippedKernels)
    NoteKernelAt(Kernel.Loc);

  for (std::vector<uint64_t> *Names :
       {&Links.Provides, &Links.Needs, &Links.KernelFiles}) {
    sort(*Names);
    Names->erase(unique(*Names), Names->end());
  }
  return Links;
}

} // namespace

AnalysisOptions optionsFor(ArrayRef<const ParsedUnit *> Units) {
  AnalysisOptions Options;
  std::set<std::string> Assumed;
  for (const ParsedUnit *Unit : Units) {
    Options.SeeksPossible |= Unit->Source.WantsPossible;
    Options.HasMain |= Unit->Source.IsBesideMain;
    if (!Options.AssumedBlock)
      Options.AssumedBlock = Unit->Source.AssumedBlock;
    for (const InputFact &Fact : Unit->Source.Facts)
      if (Assumed.insert(ir::serialize(Fact)).second)
        Options.Facts.push_back(Fact);
  }
  return Options;
}

PackedUnit pack(ParseResult Parsed) {
  return {ir::serialize(Parsed.Unit),     std::move(Parsed.Problems),
          std::move(Parsed.Dependencies), linkageOf(Parsed.Unit),
          std::move(Parsed.Guesses),      std::move(Parsed.Gaps)};
}

IntEqClasses groupBySymbols(ArrayRef<ParsedUnit> Units) {
  std::unordered_map<uint64_t, std::vector<unsigned>> Providers;
  for (auto [Position, Unit] : enumerate(Units))
    for (uint64_t Name : Unit.Packed.Links.Provides)
      Providers[Name].push_back(Position);

  IntEqClasses Classes(Units.size());
  for (auto [Position, Unit] : enumerate(Units)) {
    for (uint64_t Name : Unit.Packed.Links.Needs) {
      auto Found = Providers.find(Name);
      if (Found == Providers.end())
        continue;
      for (unsigned Provider : Found->second)
        Classes.join(Position, Provider);
      // They are one class now, so one stands for all.
      Found->second.resize(1);
    }
  }
  return Classes;
}

std::vector<std::vector<const ParsedUnit *>>
splitIntoPrograms(ArrayRef<ParsedUnit> Units) {
  IntEqClasses Classes = groupBySymbols(Units);
  // A kernel in a header is counted, and its faults reported, once for all the
  // units that include it.
  std::unordered_map<uint64_t, unsigned> FirstReader;
  for (auto [Position, Unit] : enumerate(Units))
    for (uint64_t File : Unit.Packed.Links.KernelFiles)
      Classes.join(Position,
                   FirstReader.try_emplace(File, Position).first->second);
  Classes.compress();

  std::vector<std::vector<const ParsedUnit *>> Programs(
      Classes.getNumClasses());
  for (auto [Position, Unit] : enumerate(Units))
    if (Unit.Failure.empty())
      Programs[Classes[Position]].push_back(&Unit);
  erase_if(Programs, [](const auto &Program) { return Program.empty(); });
  return Programs;
}

} // namespace smemlint
