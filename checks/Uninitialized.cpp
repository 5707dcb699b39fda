// cuda-smem-uninitialized.

#include "checks/Rules.h"

namespace smemlint {

using llvm::formatv;

/// A read that races with its write, or that follows a wrong index, finds
/// nothing written because of that other fault.
static bool hasOtherCause(const Evidence &Seen, const Touch &Read) {
  const BlockRun &Run = *Seen.Run;
  const LinkedGlobal *Variable = Seen.piece(Read).Variable;
  return llvm::any_of(Run.Divergences,
                      [](const DivergenceEvent &E) { return E.IsSure; }) ||
         !Run.Overlaps.empty() ||
         llvm::any_of(Run.Races,
                      [&](const RaceEvent &E) {
                        return E.Later.At == Read.At || E.Earlier.At == Read.At;
                      }) ||
         llvm::any_of(Run.OutOfBounds, [&](const BoundsEvent &E) {
           return E.IsSure && Seen.piece(E.Access).Variable == Variable;
         });
}

void checkUninitialized(const Evidence &Seen, Candidates &Found) {
  std::set<const LinkedGlobal *> Reported;
  for (const auto &[Read, Use, IsSure] : sureFirst(Seen.Run->UnwrittenReads)) {
    const LinkedGlobal &Variable = *Seen.piece(Read).Variable;
    Finding F = Seen.start(
        Check::Uninitialized, Read,
        formatv("{0} reads {1}, which no thread has initialised",
                Seen.thread(Read.Lane),
                Read.IsIndexUnknown ? formatv("'{0}'", Variable.name()).str()
                                    : Seen.element(Read)));
    Seen.noteCalls(F, Seen.site(Read).Where);
    addNote(F, Role::Detail, Seen.Run->Sites[Use].Where.place(),
            "the value reaches global memory here");
    addNote(F, Role::Declaration, Variable.place(),
            "shared memory starts out with arbitrary contents");
    Seen.noteLaunch(F);
    bool IsEcho =
        hasOtherCause(Seen, Read) || !Reported.insert(&Variable).second;
    Found.push_back({std::move(F),
                     keyOf(Check::Uninitialized, Variable.Object),
                     IsSure,
                     IsEcho,
                     {{Seen.site(Read).Key, 1, 1}}});
  }
}

} // namespace smemlint
