// A block's barriers, and its waits for copies.

#include "engine/device/Executor.h"

namespace smemlint {

using ir::Node;

constexpr size_t MaxBypassesKept = 16;

void Executor::landCopies(size_t GroupsLeft) {
  for (; CopyGroups.size() > GroupsLeft; CopyGroups.pop_front())
    for (uint32_t Access : CopyGroups.front())
      Shared.Log.land(Access);
  if (CopyGroups.empty())
    CopyGroups.emplace_back();
}

void Executor::handOff() {
  ++Syncs;
  landCopies(0);
  if (Shared.Races.HasRoles) {
    // The other roles' earlier accesses can still be replayed against these.
    Shared.Races.Meetings.push_back({Shared.Log.now(), lanes()});
    Shared.Races.Order.syncGroup(Shared.Log.now(), lanes());
    return;
  }
  Shared.endEpoch();
  // The threads that this one waits for may not have been run yet.
  Shared.DistrustsUnwritten |= lanes() != AllLanes;
}

void Executor::checkDivergence(SiteId At) {
  const Guard *Guards = Now.Where.Guards.get();
  for (const Bypass &Earlier : Bypasses) {
    if (!Run.Divergences.empty() && Run.Divergences.back().IsSure)
      return;
    DivergenceEvent Event = {Earlier.Barrier, At, Earlier.Present.Lanes.first(),
                             0, Earlier.Branch};
    if (const Guard *OnData = Earlier.OnData) {
      // A merged guard may hide that those who took the other arm have exited.
      bool IsSameArm = includesGuard(Guards, OnData->Serial);
      for (const Guard *G = Guards; G && G->Serial > Earlier.GuardsSoFar;
           G = G->Parent.get())
        IsSameArm |= !G->Condition;
      LaneMask Deciders = OnData->Lanes & Earlier.Present.Lanes;
      Event.Present = Deciders.first();
      uint64_t Own = OnData->Condition.identity(Event.Present);
      LaneMask Others = (Deciders & lanes()).filter([&](unsigned L) {
        return OnData->Condition.identity(L) != Own;
      });
      if (IsSameArm || !Others.any())
        continue;
      Event.Absent = Others.first();
      Event.IsOnData = true;
      // On a later trip, the same test may keep the thread out again.
      GuardRef OtherArm = makeGuard(OnData->Parent, 0, OnData->Lanes,
                                    OnData->Condition, !OnData->IsTaken, {});
      if (Shared.Races.Data.compatibility(OtherArm.get(), Event.Absent, Guards,
                                          Event.Absent) == Compatibility::None)
        continue;
      // `t < count` parts threads only for some counts; `flag[t]` for most
      // data.
      const LaneFacts *Facts = OnData->Condition.Facts.get();
      Event.IsSure = OnData->Condition.From == Source::Loaded &&
                     (!Facts || !Facts->Test ||
                      Facts->Test->Symbol[Event.Present] !=
                          Facts->Test->Symbol[Event.Absent]);
    } else {
      LaneMask Late = Earlier.Absent & lanes();
      Event.Absent = Late.first();
      Compatibility Both = Late.any() ? Shared.Races.Data.compatibility(
                                            Earlier.Present.Guards.get(),
                                            Event.Present, Guards, Event.Absent)
                                      : Compatibility::None;
      if (Both == Compatibility::None)
        continue;
      uint8_t Traits = traitsOf(Earlier.Present.Guards.get(), Event.Present) |
                       traitsOf(Guards, Event.Absent);
      Event.IsSure =
          Both == Compatibility::Sure && !(Traits & (IsLost | Elects));
    }
    if (Event.IsSure || Run.Divergences.empty())
      Run.Divergences.push_back(Event);
  }
}

LaneValue Executor::evalBarrier(const Node &N) {
  LaneValue Predicate = N.NumOperands ? value(N, 0) : LaneValue();
  if (!Now.IsLive)
    return {};
  SiteId At = visit(N);
  Run.Activity += lanes().count();
  checkDivergence(At);

  LaneMask Absent = AllLanes - lanes() - MissedBarrier;
  if (Absent.any()) {
    auto Parted = llvm::find_if(llvm::reverse(Partings), [&](const Parting &P) {
      return (P.Taken.has(lanes().first()) && P.NotTaken.has(Absent.first())) ||
             (P.NotTaken.has(lanes().first()) && P.Taken.has(Absent.first()));
    });
    Bypasses.push_back({At, Now.Where, Absent, nullptr,
                        Parted == Partings.rend() ? Place() : Parted->Where,
                        NextGuard});
    MissedBarrier |= Absent;
  }
  for (const Guard *G = Now.Where.Guards.get(); G; G = G->Parent.get())
    if (G->Condition && (G->Traits & Varies) &&
        G->Condition.From <= Source::Data &&
        Bypasses.size() < MaxBypassesKept &&
        llvm::none_of(Bypasses, [&](const Bypass &B) { return B.OnData == G; }))
      Bypasses.push_back({At, Now.Where, {}, G, G->Where, NextGuard});

  ++Syncs;
  Shared.endEpoch();
  Shared.Races.OutOfStep = MissedBarrier;
  const Guard *Arm = Now.Where.Guards.get();
  while (Arm && !(Arm->Condition && (Arm->Traits & Varies)))
    Arm = Arm->Parent.get();
  Shared.Races.BarrierArm = Arm ? Arm->Serial : 0;
  return Predicate ? vote(ir::VoteKind(N.Imm), Predicate, NumLanes, {})
                   : LaneValue();
}

void Executor::evalNamedBarrier(const Node &N) {
  LaneValue Ids = value(N, 0), Counts = value(N, 1);
  if (!Now.IsLive)
    return;
  visit(N);
  ++Syncs;
  for (LaneMask Left = lanes(); Left.any();) {
    unsigned First = Left.first();
    LaneMask Group = Left.filter(
        [&](unsigned L) { return Ids.identity(L) == Ids.identity(First); });
    Left = Left - Group;
    meet({Shared.Log.now(), Group, Ids.Base[First],
          Counts.Base[First] ? Counts.Base[First] : NumLanes, true, !N.Aux},
         !Ids.Symbol[First] && !Counts.Symbol[First]);
  }
}

void Executor::meet(const Meeting &At, bool IsKnown) {
  RaceDetector &Races = Shared.Races;
  Races.Meetings.push_back(
      IsKnown && !Now.Where.Guards ? At : Meeting{At.Time, At.Lanes});
  if (!At.Arrives || !At.Waits || !IsKnown || At.Lanes.count() < At.Threads) {
    // The other side is in another arm, which runs before or after this one.
    Races.HasRoles = Shared.DistrustsUnwritten = true;
    Shared.clobberAll();
  } else if (At.Lanes == AllLanes) {
    return Shared.endEpoch();
  }
  // An elected thread stands for its warp, and the replay does not tell a
  // warp's threads apart.
  Races.Order.syncGroup(Shared.Log.now(), At.Lanes.wholeWarps());
}

void Executor::evalArrival(const Node &N) {
  using enum ir::ArrivalKind;
  auto Kind = ir::ArrivalKind(N.Aux);
  LaneValue Address = value(N, 0), Count = value(N, 1);
  if (!Now.IsLive)
    return;
  if (Kind == Init) {
    lanes().forEach([&](unsigned L) {
      BarrierObjects[Address.identity(L)] = {Count.Symbol[L] ? 0
                                                             : Count.Base[L]};
    });
    return;
  }
  std::optional<int64_t> Which = Address.commonValue(lanes());
  BarrierObject &Object = BarrierObjects[Which.value_or(0)];
  if (Kind == Unfollowed || (Kind == Arrive && Count.commonValue(lanes()) != 1))
    Object.Threads = 0;
  bool Arrives = Kind != Wait, Waits = Kind == Wait || Kind == ArriveAndWait;
  bool IsWholeBlock = lanes() == AllLanes && !Shared.Races.HasRoles;
  if (!Object.Threads || Now.Where.Guards) {
    // Some threads' arrival may be all that others wait for.
    if (Waits || !IsWholeBlock)
      handOff();
    return;
  }

  Meeting At = {Shared.Log.now(), lanes(), *Which, Object.Threads,
                Arrives,          Waits,   true};
  std::optional<uint32_t> Arrived =
      std::exchange(Object.AllArrived, std::nullopt);
  bool HasCopies = llvm::any_of(
      CopyGroups, [](const auto &Group) { return !Group.empty(); });
  if (!IsWholeBlock) {
    ++Syncs;
    // The copies that a thread has tied to a barrier end with its phase.
    landCopies(0);
    At.Time = Shared.Log.now();
    meet(At, true);
  } else if (!Waits) {
    Object.AllArrived = At.Time;
    Shared.Races.Meetings.push_back(At);
  } else if (Arrives || !Arrived || *Arrived == At.Time || HasCopies) {
    handOff();
  } else {
    // What the threads did between arriving and waiting stays unordered.
    ++Syncs;
    Shared.Races.Order.syncGroup(*Arrived, AllLanes);
    Shared.Races.Meetings.push_back(At);
  }
}

void Executor::evalTileSync(const Node &N) {
  int64_t Width = value(N, 0).commonValue(lanes()).value_or(0);
  if (!Now.IsLive)
    return;
  if (Width <= 0 || Width >= NumLanes)
    return handOff();
  ++Syncs;
  for (unsigned First = 0; First < NumLanes; First += Width) {
    LaneMask Tile =
        LaneMask::firstLanes(std::min<unsigned>(First + Width, NumLanes)) -
        LaneMask::firstLanes(First);
    if (!(Tile & lanes()).any())
      continue;
    Shared.Races.Order.syncGroup(Shared.Log.now(), Tile);
    Shared.Races.Meetings.push_back({Shared.Log.now(), Tile & lanes(),
                                     -1 - int64_t(First),
                                     (Tile & lanes()).count()});
  }
}

void Executor::syncWarps(const LaneValue &Members, bool OnlyReads) {
  if (!Now.IsLive)
    return;
  Syncs += !OnlyReads;
  LaneMask Awaited;
  for (unsigned Warp = 0; Warp * WarpThreads < NumLanes; ++Warp) {
    for (uint32_t Left = lanes().warp(Warp); Left;) {
      unsigned Lane = Warp * WarpThreads + std::countr_zero(Left);
      uint32_t Mask = Members.Symbol[Lane] ? UINT32_MAX : Members.Base[Lane];
      Shared.Races.Order.syncWarp(Shared.Log.now(), Warp, Mask, OnlyReads);
      Awaited.addToWarp(Warp, Mask);
      Left &= (Left - 1) & ~Mask;
    }
  }
  if (OnlyReads)
    return;
  // Those named but not here meet these at a __syncwarp in another arm.
  LaneMask &OutOfStep = Shared.Races.OutOfStep;
  OutOfStep =
      (OutOfStep - lanes()) | ((Awaited & AllLanes) - lanes()) | MissedBarrier;
}

} // namespace smemlint
