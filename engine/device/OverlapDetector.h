// Finds a value that was overwritten through one piece and then wanted through
// another.

#ifndef SMEMLINT_ENGINE_DEVICE_OVERLAPDETECTOR_H
#define SMEMLINT_ENGINE_DEVICE_OVERLAPDETECTOR_H

#include "engine/device/AccessLog.h"
#include <map>

namespace smemlint {

class OverlapDetector {
public:
  OverlapDetector(const AccessLog &Log, BlockRun &Run) : Log(Log), Run(Run) {}

  /// Bytes from \p Begin up to \p End were touched by \p Access.
  void noteExtent(const SharedAccess &Access, int64_t Begin, int64_t End);

  /// \p Read found that the cell was last written through another piece.
  void noteForeignRead(Stamp Read, const ShadowCell &Cell, int64_t OffsetBytes);

  /// Keeps the candidates that the whole run bears out.
  void finish();

private:
  /// A piece's place in the source, which is the same on each trip of a loop.
  using NamePair = std::pair<ir::LocId, ir::LocId>;
  struct Extent {
    int64_t Begin = INT64_MAX, End = INT64_MIN;
    bool IsRead = false;
  };

  std::pair<PieceId, PieceId> diverge(PieceId A, PieceId B) const;
  NamePair namesOf(std::pair<PieceId, PieceId> Pieces) const;
  bool isFault(const OverlapEvent &Event) const;

  const AccessLog &Log;
  BlockRun &Run;
  std::vector<Extent> Extents;
  std::map<NamePair, OverlapEvent> Candidates;
  /// Pairs of which one read what the other wrote, so the sharing is meant.
  std::set<NamePair> Communicating;
  std::tuple<PieceId, uint32_t, uint32_t> LastSeen;
};

} // namespace smemlint

#endif
