#include "engine/profile/Advisor.h"
#include "engine/profile/Advice.h"
#include "engine/profile/Instructions.h"

namespace smemlint {

constexpr size_t MaxAlikeNotes = 3;

void noteAlike(Finding &F, const BlockRun &Run, llvm::ArrayRef<SiteId> Sites) {
  std::set<std::pair<std::string, unsigned>> Lines = {
      {F.Where.File, F.Where.Line}};
  for (SiteId At : Sites) {
    Place Where = Run.Sites[At].Where.place();
    if (Where && Lines.size() <= MaxAlikeNotes &&
        Lines.emplace(Where.span().File, Where.span().Line).second)
      addNote(F, Role::Detail, Where, "the same holds here");
  }
}

std::optional<LaunchProfile>
Advisor::examine(Evidence Seen, std::vector<Finding> &Found, uint64_t &Work) {
  const KernelCall &Call = Seen.Given.Call;
  auto TraceBlock = [&](const KernelCall &Traced, Dim3 Index) {
    BlockTrace Trace = traceBlock(Linked, Traced, Index);
    Work += Trace.Run.Work;
    return Trace;
  };
  Seen.Run = nullptr;
  checkOverAllocation(Seen, TraceBlock, Found);

  auto [Known, IsNew] = Profiles.try_emplace(Call);
  if (IsNew) {
    BlockTrace Trace = TraceBlock(Call, {0, 0, 0});
    // The first block may sit on an edge of the data, where threads idle.
    if (Trace.Run.DependsOnBlock)
      if (BlockTrace Inner = TraceBlock(Call, middleOf(Call.Grid));
          Inner.Activity > Trace.Activity)
        Trace = std::move(Inner);
    if (Trace.Run.IsRuledOut)
      return std::nullopt;
    Seen.Run = &Trace.Run;
    std::vector<TracedAccess> Instructions = mergeNeighbours(Trace.Accesses);
    checkCoalescing(Seen, Instructions, Found);
    checkBanks(Seen, Trace, Instructions, Found);
    Known->second = profileOf(Seen, Trace, Instructions);
  }
  std::optional<LaunchProfile> Profile = Known->second;
  if (Profile)
    Profile->Inputs = Seen.Given.Inputs;
  return Profile;
}

} // namespace smemlint
