// cuda-divergent-barrier.

#include "checks/Rules.h"

namespace smemlint {

using llvm::formatv;

void checkDivergentBarrier(const Evidence &Seen, Candidates &Found) {
  if (Seen.Run->Divergences.empty())
    return;
  // The list ends at the first sure one, after which threads are out of step.
  const DivergenceEvent &Event = Seen.Run->Divergences.back();
  const Site &Barrier = Seen.Run->Sites[Event.Barrier],
             &Next = Seen.Run->Sites[Event.Next];
  Finding F = Seen.start(
      Check::DivergentBarrier, Barrier.Where.place(),
      formatv("{0} waits at this barrier, but {1} {2} round it without exiting",
              Seen.thread(Event.Present), Seen.thread(Event.Absent),
              Event.IsOnData ? "can go" : "goes"));
  for (unsigned Lane : {Event.Present, Event.Absent})
    F.Evidence.Accesses.push_back({threadOf(Lane, Seen.Given.Call.Block)});
  Seen.noteCalls(F, Barrier.Where);
  if (!Event.Branch.inLibrary())
    addNote(F, Role::Branch, Event.Branch,
            Event.IsOnData
                ? "they part here when the values that they load differ"
                : "they part here");
  addNote(F, Role::OtherAccess, Next.Where.place(),
          formatv("{0} goes on to wait here{1}", Seen.thread(Event.Absent),
                  Event.Next == Event.Barrier ? " on a later trip" : ""));
  Seen.noteLaunch(F);
  Found.push_back({std::move(F),
                   keyOf(Check::DivergentBarrier, 0),
                   Event.IsSure,
                   false,
                   {needOf(Barrier)}});
}

} // namespace smemlint
