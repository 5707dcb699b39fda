// A block's barriers, and the operations in which threads exchange values.

#include "checks/block/Executor.h"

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
      if (compatibility(OtherArm.get(), Event.Absent, Guards, Event.Absent) ==
          Compatibility::None)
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
      Compatibility Both =
          Late.any() ? compatibility(Earlier.Present.Guards.get(),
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
    int64_t Count = Counts.Base[First] ? Counts.Base[First] : NumLanes;
    bool IsKnown = !Ids.Symbol[First] && !Counts.Symbol[First];
    RaceDetector &Races = Shared.Races;
    Races.Meetings.push_back(
        {Shared.Log.now(), Group, Ids.Base[First], Count, N.Aux != 0});
    if (!IsKnown || Now.Where.Guards)
      Races.Meetings.back() = {Shared.Log.now(), Group};
    if (N.Aux || !IsKnown || Group.count() < Count) {
      // The other side is in another arm, which runs before or after this one.
      Races.HasRoles = Shared.DistrustsUnwritten = true;
      Shared.clobberAll();
      Races.Order.syncGroup(Shared.Log.now(), Group);
    } else if (Group == AllLanes) {
      Shared.endEpoch();
    } else {
      Races.Order.syncGroup(Shared.Log.now(), Group);
    }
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

LaneValue Executor::evalShuffle(const Node &N) {
  LaneValue Members = value(N, 0), Sent = value(N, 1), Selector = value(N, 2),
            Widths = value(N, 3);
  syncWarps(Members, true);
  auto Kind = ir::ShuffleKind(N.Imm);
  if (!Now.IsLive || (Sent.isUniform() && !Sent.hasUnwritten()))
    return Sent;
  Column::View Selectors = Selector.Base.view(),
               Unknown = Selector.Symbol.view();
  Column::View Bases = Sent.Base.view(), Symbols = Sent.Symbol.view();
  unsigned Width = std::clamp<int64_t>(
      Widths.commonValue(lanes()).value_or(WarpThreads), 1, WarpThreads);
  Width = std::bit_floor(Width);
  LaneMask SentUnwritten = Sent.unwritten(), Unwritten;
  uint64_t Salt = ++NextSymbol;
  bool HasUnknownSource = false;
  LaneValue Result =
      Math.make(false, [&](unsigned Lane) -> LaneArithmetic::Lane {
        unsigned First = Lane & -Width, By = Selectors[Lane], From = Lane;
        if (Kind == ir::ShuffleKind::Index)
          From = First + By % Width;
        else if (Kind == ir::ShuffleKind::Xor &&
                 (Lane ^ By % WarpThreads) < First + Width)
          From = Lane ^ By % WarpThreads;
        else if (Kind == ir::ShuffleKind::Up && By <= Lane - First)
          From = Lane - By;
        else if (Kind == ir::ShuffleKind::Down && By < First + Width - Lane)
          From = Lane + By;
        if (Unknown[Lane] || From >= NumLanes || !lanes().has(From)) {
          HasUnknownSource |= lanes().has(Lane);
          return {0, symbolOf(Salt + From, Unknown[Lane])};
        }
        if (SentUnwritten.has(From))
          Unwritten.add(Lane);
        return {Bases[From], uint64_t(Symbols[From])};
      });
  // After a butterfly all lanes agree, in ways that symbols may not show.
  bool IsMixed = HasUnknownSource || Kind != ir::ShuffleKind::Index;
  Result.From = std::max(Sent.From, IsMixed ? Source::Chosen : Source::Data);
  Result.Piece = Sent.Piece;
  Result.DependsOnBlock = Sent.DependsOnBlock;
  if (Sent.hasUnwritten())
    Result.markUnwritten(Unwritten, Sent.Facts->UnwrittenRead);
  Steps += 4;
  return Result;
}

/// Each run of \p GroupLanes threads votes; only \p Members, if there are any.
LaneValue Executor::vote(ir::VoteKind Kind, const LaneValue &Predicate,
                         unsigned GroupLanes, const LaneValue &Members) {
  LaneArithmetic::Lane Outcome;
  std::optional<std::pair<unsigned, uint32_t>> Counted;
  LaneValue Result =
      Math.make(GroupLanes == NumLanes && !Members, [&](unsigned Lane) {
        unsigned First = Lane - Lane % GroupLanes;
        uint32_t Mask =
            Members && !Members.Symbol[Lane] ? Members.Base[Lane] : UINT32_MAX;
        if (std::exchange(Counted, std::pair(First, Mask)) ==
            std::pair(First, Mask))
          return Outcome;
        uint32_t Ballot = 0, Ayes = 0, Noes = 0;
        uint64_t Symbol = 0;
        for (unsigned L = First; L < std::min(First + GroupLanes, NumLanes);
             ++L) {
          if (!lanes().has(L) || !(Mask >> L % WarpThreads & 1))
            continue;
          if (Predicate.Symbol[L] ||
              (traitsOf(Now.Where.Guards.get(), L) & Varies)) {
            Symbol = symbolOf(Symbol + uint64_t(Kind), Predicate.identity(L));
          } else if (Predicate.Base[L]) {
            Ballot |= 1U << L % WarpThreads;
            ++Ayes;
          } else {
            ++Noes;
          }
        }
        if ((Kind == ir::VoteKind::All && Noes) ||
            (Kind == ir::VoteKind::Any && Ayes))
          Symbol = 0;
        int64_t Answers[] = {!Noes, Ayes != 0, Ballot, Ayes};
        return Outcome = {Symbol ? 0 : Answers[unsigned(Kind)], Symbol};
      });
  Result.From = std::max(Predicate.From, Source::Chosen);
  Result.DependsOnBlock = Predicate.DependsOnBlock;
  Steps += 4;
  return Result;
}

LaneValue Executor::evalGroupReduce(const Node &N) {
  int64_t Width = std::clamp<int64_t>(
      value(N, 0).commonValue(lanes()).value_or(WarpThreads), 1, NumLanes);
  LaneValue Sent = value(N, 1);
  syncWarps(LaneValue::known(UINT32_MAX), true);
  std::vector<uint64_t> Symbols(NumLanes / Width + 1,
                                symbolOf(uint64_t(N.Imm), 7));
  std::vector<bool> IsUnwritten(Symbols.size());
  LaneMask Unwritten = Sent.unwritten();
  lanes().forEach([&](unsigned L) {
    Symbols[L / Width] = symbolOf(Symbols[L / Width], Sent.identity(L));
    if (Unwritten.has(L))
      IsUnwritten[L / Width] = true;
  });
  LaneValue Result = LaneValue::unknown(
      Column::make(NumLanes, [&](unsigned L) { return Symbols[L / Width]; }),
      std::max(Sent.From, Source::Chosen));
  if (Sent.hasUnwritten())
    Result.markUnwritten(lanes().filter([&](unsigned L) {
      return bool(IsUnwritten[L / Width]);
    }),
                         Sent.Facts->UnwrittenRead);
  return Result;
}

} // namespace smemlint
