// What passes between the pieces of a block's shared memory.

#ifndef SMEMLINT_CHECKS_SUPPORT_PIECEUSE_H
#define SMEMLINT_CHECKS_SUPPORT_PIECEUSE_H

#include "engine/device/RunningBlock.h"
#include <map>
#include <set>

namespace smemlint {

/// Stored was overwritten through another piece before Read could get it.
struct LostValue {
  Touch Stored, Overwrite, Read;
  /// Where the lines of descent of the two pieces part.
  PieceId Victim = 0, Intruder = 0;
  /// No read at all got the stored value.
  bool WasUnread = false;
  /// It was something other than one constant.
  bool WasData = false;
  /// The size of the aggregate that each store was a part of, or 0.
  uint32_t StoredWholeBytes = 0, OverwriteWholeBytes = 0;
};

class PieceUse final : public Hears<KnownAccess>, public Hears<ForeignRead> {
public:
  /// The bytes touched through one piece.
  struct Extent {
    int64_t Begin = INT64_MAX, End = INT64_MIN;
    bool IsRead = false;
  };

  void on(RunningBlock &Block, const KnownAccess &Event) override;
  void on(RunningBlock &Block, const ForeignRead &Event) override;

  Extent extentOf(PieceId Through) const {
    return Through < Extents.size() ? Extents[Through] : Extent();
  }
  /// The first for each pair of pieces, in order of their reads. A pair that
  /// also passes values on purpose has none:
  ///   bytes[t] = in[t];
  ///   out[t] = words[t];
  std::vector<LostValue> lostValues() const;

private:
  /// Pieces by where they are named, which is the same on each trip of a loop.
  using NamePair = std::pair<ir::LocId, ir::LocId>;

  std::vector<Extent> Extents;
  std::map<NamePair, LostValue> Lost;
  /// Pairs of which one read what the other wrote, and had not written itself.
  std::set<NamePair> Communicating;
  std::tuple<PieceId, uint32_t, uint32_t> LastSeen;
};

} // namespace smemlint

#endif
