// cuda-smem-race and cuda-implicit-warp-sync.

#include "checks/Rules.h"

namespace smemlint {

using llvm::formatv;

static std::string describe(const Evidence &Seen, const RaceEvent &Race) {
  const Touch &Later = Race.Later, &Earlier = Race.Earlier;
  if (const LinkedFunction *Callee = Seen.site(Later).Where.libraryCallee();
      Callee && !Race.IsInFlight) {
    llvm::StringRef Name = Callee->name();
    return formatv("this call of '{0}' uses {1} while other threads may still "
                   "be using it; a barrier is missing",
                   Name.take_until([](char C) { return C == '<'; }),
                   Seen.element(Later));
  }
  std::string What =
      Later.IsIndexUnknown && Earlier.IsIndexUnknown
          ? formatv("an element of '{0}'", Seen.piece(Later).Name).str()
          : Seen.element(Later);
  std::string Access = formatv("{0} of {1} by {2}", nounOf(Later.Kind), What,
                               Seen.thread(Later.Lane));
  if (Race.IsInFlight)
    return formatv(
        "{0} races with an asynchronous copy that has not been waited for",
        Access);
  return formatv(
      "{0} races with the {1} by {2}{3}", Access, nounOf(Earlier.Kind),
      Seen.thread(Earlier.Lane),
      Race.CrossesWarps
          ? "; there is no barrier between them"
          : " of the same warp; there is no __syncwarp() between them");
}

static Finding report(const Evidence &Seen, const RaceEvent &Race) {
  const Touch &Later = Race.Later, &Earlier = Race.Earlier;
  Finding F =
      Seen.start(Race.CrossesWarps ? Check::Race : Check::ImplicitWarpSync,
                 Later, describe(Seen, Race));
  Seen.addAccess(F, Earlier);
  Seen.noteCalls(F, Seen.site(Later).Where);
  addNote(F, Role::OtherAccess, Seen.place(Earlier),
          formatv("{0} {1} it here{2}", Seen.thread(Earlier.Lane),
                  verbOf(Earlier.Kind),
                  Earlier.IsIndexUnknown && !Later.IsIndexUnknown
                      ? ", or another element that races too"
                      : ""));
  auto Callers = [&](const Touch &Access) {
    return llvm::map_range(Seen.site(Access).Where.userSteps().drop_front(),
                           [](const Trail::Step &Step) { return Step.Where; });
  };
  if (!llvm::equal(Callers(Later), Callers(Earlier)))
    Seen.noteCalls(F, Seen.site(Earlier).Where, Role::OtherCall);
  Seen.noteLaunch(F);
  return F;
}

/// Pieces that overlap by mistake race as well, and a barrier would not help.
static bool comesFromOverlap(const Evidence &Seen, const RaceEvent &Race) {
  std::set<ir::LocId> Pieces = {Seen.piece(Race.Later).Where.Loc,
                                Seen.piece(Race.Earlier).Where.Loc};
  return llvm::any_of(Seen.Run->Overlaps, [&](const OverlapEvent &Overlap) {
    return Pieces == std::set{Seen.piece(Overlap.Stored).Where.Loc,
                              Seen.piece(Overlap.Overwrite).Where.Loc};
  });
}

void checkRaces(const Evidence &Seen, Candidates &Found) {
  const BlockRun &Run = *Seen.Run;
  std::vector<RaceEvent> Races = Run.Races;
  llvm::stable_sort(Races, [](const RaceEvent &A, const RaceEvent &B) {
    return std::tuple(!A.IsSure, !A.CrossesWarps, A.Later.Time,
                      B.Earlier.Time) <
           std::tuple(!B.IsSure, !B.CrossesWarps, B.Later.Time, A.Earlier.Time);
  });
  bool IsDivergent = !Run.Divergences.empty() && Run.Divergences.back().IsSure;

  bool WritesCollide = llvm::any_of(
      Races, [](const RaceEvent &E) { return E.Later.Kind == E.Earlier.Kind; });

  // Each race reported stands for a barrier, somewhere in a span of time. Those
  // that the same barrier could cure are not reported again.
  std::vector<std::pair<uint32_t, uint32_t>> Barriers;
  std::set<uint64_t> Pairs;
  std::set<std::pair<unsigned, const LinkedGlobal *>> WarpPhases;
  for (const RaceEvent &Race : Races) {
    const Site &Later = Seen.site(Race.Later),
               &Earlier = Seen.site(Race.Earlier);
    uint64_t Key = keyOf(Check::Race, Later.Key + Earlier.Key);
    auto Cure = llvm::find_if(Barriers, [&](auto Span) {
      return std::max(Span.first, Race.Earlier.Time) <
             std::min(Span.second, Race.Later.Time);
    });
    bool IsCured = Cure != Barriers.end();
    if (IsCured)
      *Cure = {std::max(Cure->first, Race.Earlier.Time),
               std::min(Cure->second, Race.Later.Time)};
    else
      Barriers.emplace_back(Race.Earlier.Time, Race.Later.Time);
    bool IsEcho = !Pairs.insert(Key).second || IsCured || IsDivergent ||
                  comesFromOverlap(Seen, Race);
    // An unrolled run of lockstep steps is one assumption, and one finding.
    IsEcho |= !WarpPhases.emplace(Race.Epoch, Seen.piece(Race.Later).Variable)
                   .second &&
              !Race.CrossesWarps;

    // With a guessed block, two threads may collide only because it is too
    // wide.
    bool MayBeTheBlock = Seen.Launch.Where.Steps.empty() &&
                         Race.Later.Time == Race.Earlier.Time &&
                         Seen.Given.Call.Block.Y > 1;
    Finding F = IsEcho ? Finding{.Id = Check::Race} : report(Seen, Race);
    Found.push_back({std::move(F),
                     Key,
                     Race.IsSure && !MayBeTheBlock,
                     IsEcho,
                     {needOf(Later, Race.Occurrence), needOf(Earlier)},
                     !WritesCollide && Race.Later.Kind == AccessKind::Read});
  }
}

} // namespace smemlint
