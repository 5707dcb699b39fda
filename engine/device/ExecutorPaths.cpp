// How a block's threads part at a branch, and meet again.

#include "engine/device/Derivation.h"
#include "engine/device/Executor.h"

namespace smemlint {

using ir::Node;

constexpr unsigned WorkPerRegister = 8;
constexpr size_t MaxPartingsKept = 32;

BranchOutcome Executor::split(const LaneValue &Tested, const Node &Condition,
                              ThreadPath &Taken, ThreadPath &NotTaken) {
  if (stopsAt(Condition))
    return BranchOutcome::Taken;
  Run.DependsOnBlock |= Tested.DependsOnBlock;
  if (Tested && Tested.isKnown() && Tested.Base.isUniform())
    return Tested.Base[0] ? BranchOutcome::Taken : BranchOutcome::NotTaken;
  const LaneValue &Known = Tested ? Tested : fresh(Source::Chosen);
  Column::View Bases = Known.Base.view(), Symbols = Known.Symbol.view();
  LaneMask Unsure;
  if (!Known.isKnown())
    Unsure = Taken.Lanes.filter([&](unsigned L) { return Symbols[L] != 0; });
  LaneMask Sure = Taken.Lanes - Unsure;
  LaneMask Holds = Sure.filter([&](unsigned L) { return Bases[L] != 0; }),
           Fails = Sure - Holds;
  recall(Taken.Guards.get(), Known, Unsure, Holds, Fails);
  if (!Unsure.any() && (!Holds.any() || !Fails.any()))
    return Holds.any() ? BranchOutcome::Taken : BranchOutcome::NotTaken;

  Place Where = function().place(Condition);
  if (Holds.any() && Fails.any() && Where) {
    Partings.push_back({Holds, Fails, Where});
    if (Partings.size() > MaxPartingsKept)
      Partings.pop_front();
  }
  // Both arms get a copy of the registers.
  Run.Work += WorkPerRegister * Now.Registers.size();
  NotTaken = {Fails | Unsure, Taken.Guards};
  Taken.Lanes = Holds | Unsure;
  if (Unsure.any()) {
    NotTaken.Guards =
        makeGuard(Taken.Guards, ++NextGuard, Unsure, Known, false, Where);
    Taken.Guards =
        makeGuard(Taken.Guards, ++NextGuard, Unsure, Known, true, Where);
  }
  return BranchOutcome::Both;
}

Executor::Chooser Executor::mergePaths(ThreadPath &Into,
                                       const ThreadPath &Other) {
  Chooser How = {Into.Lanes, Into.Lanes & Other.Lanes, LaneValue::known(0)};
  Into.Lanes |= Other.Lanes;
  if (Into.Guards == Other.Guards)
    return How;
  const Guard *A = Into.Guards.get(), *B = Other.Guards.get();
  bool AreOpposite = A && B && A->Parent == B->Parent && A->Condition &&
                     A->Condition == B->Condition;
  llvm::IntrusiveRefCntPtr<Guard> Merged = new Guard;
  const LaneValue *Last = nullptr;
  while (A != B) {
    const Guard *&Deeper = !B || (A && A->Depth >= B->Depth) ? A : B;
    Merged->Lanes |= Deeper->Lanes;
    Merged->Traits |= Deeper->Traits;
    if (How.InBoth.any() && !(Last && *Last == Deeper->Condition)) {
      // What a merged guard tested is gone, but not whether threads agreed.
      How.Decider = Math.blended(5, How.Decider,
                                 Deeper->Condition ? Deeper->Condition
                                 : Deeper->Traits & Varies
                                     ? fresh(Source::Chosen)
                                     : LaneValue::known(Deeper->Serial));
      Last = &Deeper->Condition;
    }
    Deeper = Deeper->Parent.get();
  }
  How.First = Into.Guards;
  How.Common = A;
  // A thread that comes out of both arms has assumed nothing.
  Merged->Lanes = Merged->Lanes & Into.Lanes;
  if (AreOpposite)
    Merged->Lanes = Merged->Lanes - How.InBoth;
  if (!Merged->Lanes.any()) {
    Into.Guards = GuardRef(A);
    return How;
  }
  Merged->Paths = {{Into.Guards, How.InFirst}, {Other.Guards, Other.Lanes}};
  Merged->Parent = A;
  Merged->Depth = A ? A->Depth + 1 : 1;
  Merged->Serial = ++NextGuard;
  Merged->Traits |= Merged->Traits & Varies ? Elects : 0;
  Into.Guards = Merged;
  return How;
}

LaneValue Executor::choose(const Chooser &How, const LaneValue &A,
                           const LaneValue &B) {
  if (!How.InBoth.any())
    return Math.select(How.InFirst, A, B);
  // The result keeps one side's base, so that a pointer keeps its object and
  // `t + (c ? 0 : 32)` still tells threads apart.
  const LaneValue &Kept = B.Piece && !A.Piece ? B : A,
                  &Dropped = &Kept == &A ? B : A;
  Column::View KeptBase = Kept.Base.view(), KeptSymbol = Kept.Symbol.view();
  Column::View OtherBase = Dropped.Base.view(),
               OtherSymbol = Dropped.Symbol.view();
  Column::View Decider = How.Decider.Symbol.view();
  LaneValue Either = Math.make(
      A.isUniform() && B.isUniform() && How.Decider.isUniform(),
      [&](unsigned L) -> LaneArithmetic::Lane {
        uint64_t Gap = uint64_t(OtherBase[L]) + OtherSymbol[L] - KeptBase[L] -
                       KeptSymbol[L];
        return {KeptBase[L],
                KeptSymbol[L] + (Gap ? symbolOf(Gap, Decider[L]) : 0)};
      });
  Either.From = Source::Chosen;
  for (const LaneValue *Part : {&A, &B})
    Either.From =
        Part->isKnown() ? Either.From : std::max(Either.From, Part->From);
  Either.inherit(How.Decider);
  Either.DependsOnBlock |= A.DependsOnBlock || B.DependsOnBlock;
  if (A.hasUnwritten() && B.hasUnwritten())
    Either.markUnwritten(A.unwritten() & B.unwritten(), A.Facts->UnwrittenRead);
  Either.Piece = Kept.Piece;
  Either.MayStray =
      A.MayStray || B.MayStray ||
      (Kept.Piece && objectAt(KeptBase[0]) != objectAt(OtherBase[0]));
  if (How.InBoth == AllLanes) {
    if (How.First)
      deriveChoice(Either, How.First.get(), How.Common, A, B);
    return Either;
  }
  return Math.select(How.InBoth, Either, Math.select(How.InFirst, A, B));
}

LaneValue Executor::blur(const LaneValue &Stale) {
  LaneValue Blurred = Math.hashed(++NextSymbol, Stale);
  Blurred.From = std::max(Blurred.From, Source::Chosen);
  Blurred.Piece = Stale.Piece;
  // Of a pointer, the object is still known.
  if (objectAt(Stale.Base[0]))
    Blurred.Base = Stale.Base;
  Blurred.MayStray = Stale.Piece != 0;
  return Blurred;
}

} // namespace smemlint
