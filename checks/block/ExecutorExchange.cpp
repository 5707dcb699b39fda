// The operations in which threads exchange values.

#include "checks/block/Executor.h"

namespace smemlint {

using ir::Node;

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
