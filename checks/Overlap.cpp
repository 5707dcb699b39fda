// cuda-smem-overlap.

#include "checks/Rules.h"

namespace smemlint {

using llvm::formatv;

void checkOverlap(const Evidence &Seen, Candidates &Found) {
  bool IsEcho = false;
  for (const OverlapEvent &Event : Seen.Run->Overlaps) {
    const Piece &Victim = Seen.Run->Pieces[Event.Victim],
                &Intruder = Seen.Run->Pieces[Event.Intruder];
    Finding F = Seen.start(
        Check::Overlap, Event.Read,
        formatv("read of {0} gets what was stored to {1}: '{2}' and '{3}' "
                "overlap at byte {4} of '{5}'",
                Seen.element(Event.Read), Seen.element(Event.Overwrite),
                Victim.Name, Intruder.Name, Event.Read.OffsetBytes,
                Victim.Variable->name()));
    Seen.addAccess(F, Event.Overwrite);
    Seen.addAccess(F, Event.Stored);
    Seen.noteCalls(F, Seen.site(Event.Read).Where);
    addNote(F, Role::Detail, Seen.place(Event.Stored),
            formatv("{0} stores {1} here", Seen.thread(Event.Stored.Lane),
                    Seen.element(Event.Stored)));
    addNote(
        F, Role::OtherAccess, Seen.place(Event.Overwrite),
        formatv("{0} overwrites it here", Seen.thread(Event.Overwrite.Lane)));
    for (const Piece *One : {&Victim, &Intruder})
      addNote(F, One->Parent ? Role::Carve : Role::Declaration, One->Where,
              One->Parent ? formatv("'{0}' starts at byte {1}", One->Name,
                                    One->OffsetBytes)
                                .str()
              : One->isDynamic()
                  ? formatv("'{0}' starts at byte 0, as every 'extern "
                            "__shared__' array does",
                            One->Name)
                        .str()
                  : formatv("'{0}' is declared here", One->Name).str());
    Seen.noteLaunch(F);
    const Site &Read = Seen.site(Event.Read),
               &Overwrite = Seen.site(Event.Overwrite);
    uint64_t Names = uint64_t(Victim.Where.Loc) << 32 | Intruder.Where.Loc;
    Found.push_back({std::move(F),
                     keyOf(Check::Overlap, Names),
                     true,
                     std::exchange(IsEcho, true),
                     {needOf(Read), needOf(Overwrite)}});
  }
}

} // namespace smemlint
