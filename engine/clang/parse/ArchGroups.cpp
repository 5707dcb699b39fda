#include "engine/clang/parse/ArchGroups.h"
#include "engine/clang/parse/Dialect.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace smemlint {

/// Whether any check has something to look at in the unit's device code.
static bool sharesOrSynchronises(const ir::Unit &Unit) {
  auto Synchronises = [](const ir::Node &N) {
    return ir::has(N.Kind, ir::Effect::SyncsBlock | ir::Effect::SyncsWarp);
  };
  return any_of(Unit.Globals,
                [](const ir::Global &Variable) {
                  return Variable.Where >= ir::Space::StaticShared;
                }) ||
         any_of(Unit.Functions, [&](const ir::Function &Function) {
           return any_of(Function.Nodes, Synchronises);
         });
}

std::vector<VirtualArch> groupArchs(const ParseRequest &Request,
                                    const ParsedFile &File,
                                    const ir::Unit &Unit, bool HasHiddenCode) {
  std::vector<VirtualArch> Named = virtualArchs(Request);
  if (Request.OnlyFor || Named.size() == 1)
    return {parsedArch(Request)};
  bool MayDiffer =
      !File.ArchDependent.empty() &&
      (HasHiddenCode || !File.Errors.empty() || sharesOrSynchronises(Unit));
  MapVector<size_t, VirtualArch> Groups;
  for (const VirtualArch &Arch : Named) {
    size_t Tokens =
        MayDiffer ? File.TokenHashWith(flagsToChangeArch(Named[0], Arch)) : 0;
    std::vector<uint32_t> &RunsOn =
        Groups.try_emplace(Tokens, Arch).first->second.RunsOn;
    for (uint32_t Real : Arch.RunsOn)
      if (!is_contained(RunsOn, Real))
        RunsOn.push_back(Real);
  }
  auto Firsts = make_second_range(Groups);
  return {Firsts.begin(), Firsts.end()};
}

} // namespace smemlint
