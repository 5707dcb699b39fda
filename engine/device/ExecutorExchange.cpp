// The operations in which threads exchange values.

#include "engine/device/Executor.h"

namespace smemlint {

using ir::Node;

/// The lane that \p Lane reads from. \p Width is a power of two.
static unsigned sourceOf(ir::ShuffleKind Kind, unsigned Lane, unsigned By,
                         unsigned Width) {
  unsigned First = Lane & -Width;
  switch (Kind) {
  case ir::ShuffleKind::Index:
    return First + (By & (Width - 1));
  case ir::ShuffleKind::Xor:
    By = Lane ^ By % WarpThreads;
    return By < First + Width ? By : Lane;
  case ir::ShuffleKind::Up:
    return By <= Lane - First ? Lane - By : Lane;
  case ir::ShuffleKind::Down:
    return By < First + Width - Lane ? Lane + By : Lane;
  }
  return Lane;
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
  LaneValue Result = LaneValue::known(0);
  if (Selector.isKnown() && Selector.isUniform() && lanes() == AllLanes &&
      NumLanes % WarpThreads == 0 && !Sent.hasUnwritten()) {
    // The usual case: each warp permutes its lanes in the same way.
    std::array<unsigned, WarpThreads> Sources;
    for (unsigned L = 0; L < WarpThreads; ++L)
      Sources[L] = sourceOf(Kind, L, Selectors[0], Width);
    auto Permute = [&](const Column &Own) {
      if (Own.isUniform())
        return Own;
      return Column::make(NumLanes, [&Sources, In = Own.view()](unsigned L) {
        return In[(L & -WarpThreads) + Sources[L % WarpThreads]];
      });
    };
    Result.Base = Permute(Sent.Base);
    Result.Symbol = Permute(Sent.Symbol);
  } else {
    Result = Math.make(false, [&](unsigned Lane) -> LaneArithmetic::Lane {
      unsigned From = sourceOf(Kind, Lane, Selectors[Lane], Width);
      if (Unknown[Lane] || From >= NumLanes || !lanes().has(From)) {
        HasUnknownSource |= lanes().has(Lane);
        return {0, symbolOf(Salt + From, Unknown[Lane])};
      }
      if (SentUnwritten.has(From))
        Unwritten.add(Lane);
      return {Bases[From], uint64_t(Symbols[From])};
    });
  }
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
