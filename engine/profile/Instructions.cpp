#include "engine/profile/Instructions.h"
#include <unordered_map>

namespace smemlint {

/// Names the aligned \p ChunkBytes that each thread is in, if all threads are
/// equally far into theirs.
static std::optional<uint64_t> chunkOf(const TracedAccess &Access,
                                       int64_t ChunkBytes) {
  if (Access.WidthBytes >= ChunkBytes || Access.MergeableBytes < ChunkBytes)
    return std::nullopt;
  int64_t Into = Access.Offsets[Access.Lanes.first()] & (ChunkBytes - 1);
  uint64_t Name = symbolOf(Access.Object, Access.IsWrite);
  bool IsInStep = Into % Access.WidthBytes == 0;
  Access.Lanes.forEach([&](unsigned Lane) {
    int64_t Start = Access.Offsets[Lane] - Into;
    IsInStep &= Start % ChunkBytes == 0;
    Name = symbolOf(Name + Lane, uint64_t(Start) + Access.Symbols[Lane]);
  });
  return IsInStep ? std::optional(Name) : std::nullopt;
}

static std::vector<TracedAccess> mergeInto(std::vector<TracedAccess> Accesses,
                                           uint32_t ChunkBytes) {
  struct Chunk {
    uint32_t BytesUsed = 0;
    bool IsIssued = false;
  };
  auto Into = [&](const TracedAccess &Access) {
    return Access.Offsets[Access.Lanes.first()] & (ChunkBytes - 1);
  };
  std::unordered_map<uint64_t, Chunk> Chunks;
  std::vector<Chunk *> Homes;
  for (const TracedAccess &Access : Accesses) {
    std::optional<uint64_t> Name = chunkOf(Access, ChunkBytes);
    Homes.push_back(Name ? &Chunks[*Name] : nullptr);
    if (Name)
      Homes.back()->BytesUsed |= ((1U << Access.WidthBytes) - 1)
                                 << Into(Access);
  }

  std::vector<TracedAccess> Merged;
  for (auto [Access, Home] : llvm::zip(Accesses, Homes)) {
    // A load may fetch a quarter that it does not need; a store may not.
    int Enough = Access.IsWrite ? ChunkBytes : ChunkBytes * 3 / 4;
    if (Home && std::popcount(Home->BytesUsed) >= Enough) {
      if (std::exchange(Home->IsIssued, true))
        continue;
      Access.Offsets = Access.Offsets.plus(Into(Access), -1, MaxBlockThreads);
      Access.WidthBytes = ChunkBytes;
    }
    Merged.push_back(std::move(Access));
  }
  return Merged;
}

std::vector<TracedAccess> mergeNeighbours(std::vector<TracedAccess> Accesses) {
  for (uint32_t Bytes = WidestAccessBytes; Bytes >= BankBytes; Bytes /= 2)
    Accesses = mergeInto(std::move(Accesses), Bytes);
  return Accesses;
}

void forEachRequest(
    const TracedAccess &Access,
    llvm::function_ref<void(unsigned Warp, const WarpRequest &)> Visit) {
  for (unsigned Warp = 0; Warp <= Access.Lanes.last() / WarpThreads; ++Warp) {
    WarpRequest Request = {Access.Lanes.warp(Warp), Access.WidthBytes,
                           Access.IsWrite};
    if (!Request.Members)
      continue;
    unsigned First = Warp * WarpThreads;
    int64_t Symbol = Access.Symbols[First + std::countr_zero(Request.Members)];
    int64_t Lowest = INT64_MAX;
    bool AreRelated = true;
    for (unsigned Lane = 0; Lane < WarpThreads; ++Lane) {
      if (!Request.has(Lane))
        continue;
      Request.Offsets[Lane] = Access.Offsets[First + Lane];
      Lowest = std::min(Lowest, Request.Offsets[Lane]);
      AreRelated &= Access.Symbols[First + Lane] == Symbol;
    }
    // A start that is not known is taken to be the best one.
    if (Symbol)
      for (int64_t &Offset : Request.Offsets)
        Offset -= Lowest;
    if (AreRelated)
      Visit(Warp, Request);
  }
}

Touch TracedRequest::touch(unsigned Lane) const {
  return {Access->At,
          Access->Through,
          rankOf(Lane),
          Access->IsWrite ? AccessKind::Write : AccessKind::Read,
          Access->Offsets[rankOf(Lane)],
          Access->WidthBytes,
          Access->Symbols[rankOf(Lane)] != 0};
}

std::optional<int64_t> stepAlong(const TracedAccess &Access, Dim3 Block,
                                 unsigned Axis) {
  unsigned Apart = std::array{1U, Block.X, Block.X * Block.Y}[Axis];
  unsigned Extent = std::array{Block.X, Block.Y, Block.Z}[Axis];
  std::optional<int64_t> Step;
  bool IsEven = true;
  Access.Lanes.forEach([&](unsigned Lane) {
    unsigned Next = Lane + Apart;
    // Along x, each warp may have a row of its own.
    if (Lane / Apart % Extent + 1 == Extent || !Access.Lanes.has(Next) ||
        Access.Symbols[Next] != Access.Symbols[Lane] ||
        (Axis == 0 && Next % WarpThreads == 0))
      return;
    int64_t Own = Access.Offsets[Next] - Access.Offsets[Lane];
    IsEven &= Step.value_or(Own) == Own;
    Step = Own;
  });
  return IsEven ? Step : std::nullopt;
}

} // namespace smemlint
