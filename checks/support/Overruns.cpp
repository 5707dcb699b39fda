#include "checks/support/Overruns.h"

namespace smemlint {

void Overruns::on(RunningBlock &Block, const KnownAccess &Event) {
  const SharedAccess &A = Event.Access;
  int64_t End = Event.In.SizeBytes.value_or(INT64_MAX);
  if (Event.BeginBytes >= 0 && Event.EndBytes <= End)
    return;
  LaneMask Outside = Event.Lanes.filter([&](unsigned L) {
    return Event.offsetOf(L) < 0 || Event.offsetOf(L) + A.SizeBytes > End;
  });
  LaneMask Sure = Outside.filter(
      [&](unsigned L) { return !mayBeKeptOut(traitsOf(A.Guards.get(), L)); });
  unsigned Lane = (Sure.any() ? Sure : Outside).first();
  note(Block.log().touch(Stamp(Event.Id, Lane), Event.offsetOf(Lane)),
       Sure.any());
}

void Overruns::on(RunningBlock &, const DataIndexedAccess &Event) {
  if (!Event.Furthest ||
      Event.Furthest->OffsetBytes + Event.Furthest->SizeBytes <=
          Event.In.SizeBytes)
    return;
  uint8_t Traits = traitsOf(Event.Access.Guards.get(), Event.Lanes.first());
  note(*Event.Furthest,
       Event.IsMaskABound && !mayBeKeptOut(Traits) && !(Traits & IsPassable));
}

std::optional<Overrun> pastDynamicEnd(const Evidence &Seen) {
  if (!Seen.Given.Call.DynamicBytes.value_or(0))
    return std::nullopt;
  for (const Overrun &One : Seen.heard<Overruns>().all().sureFirst())
    if (Seen.piece(One.Access).isDynamic() && One.Access.OffsetBytes >= 0)
      return One;
  return std::nullopt;
}

Finding reportAtLaunch(const Evidence &Seen, const Check &By,
                       const Touch &Access, std::string Message,
                       std::string SizeNote) {
  Finding F = Seen.start(By, Seen.Launch.Where.place(), std::move(Message));
  Seen.addAccess(F, Access);
  addNote(F, Role::Size, Seen.Launch.Size, std::move(SizeNote));
  addNote(F, Role::Access, Seen.place(Access),
          llvm::formatv("{0} {1} {2} here", Seen.thread(Access.Lane),
                        verbOf(Access.Kind),
                        Access.IsIndexUnknown ? "it" : Seen.element(Access)));
  Seen.noteLaunchContext(F);
  return F;
}

Fault &addDynamicFault(const Evidence &Seen, const Check &By, Finding Report,
                       const Overrun &Example, CheckResults &Found) {
  Fault &Added = Found.add(By, std::move(Report), 0, Example.Access);
  Added.RestsOn |= Aspect::DynamicSize;
  Added.doubtData(Example.IsSure);
  Added.needsRunOf(Seen.site(Example.Access));
  return Added;
}

} // namespace smemlint
