// How one launch uses memory, as plain data for reports.

#ifndef SMEMLINT_ENGINE_PROFILE_LAUNCHPROFILE_H
#define SMEMLINT_ENGINE_PROFILE_LAUNCHPROFILE_H

#include "engine/finding/Finding.h"

namespace smemlint {

/// Counted from the start of a region; the end is just past the last byte.
struct ByteRange {
  int64_t Begin = 0, End = 0;

  int64_t size() const { return End - Begin; }
  bool operator==(const ByteRange &) const = default;
};

/// A shared variable, or a named pointer into one.
struct MappedPiece {
  std::string Name;
  SourceSpan Where;
  /// From the first byte touched through it to the last.
  ByteRange Touched;
  /// Some index comes from data, so more may be touched.
  bool IsOpenEnded = false;
};

/// The bytes where a fault of that kind shows.
struct MappedFault {
  FaultKind Kind = FaultKind::Overlap;
  ByteRange Bytes;
};

/// One static variable, or all of dynamic shared memory.
struct MappedRegion {
  std::string Name;
  bool IsDynamic = false;
  uint64_t SizeBytes = 0;
  std::vector<MappedPiece> Pieces;
  std::vector<MappedFault> Faults;
};

/// What one load or store costs, summed over the requests of a block's warps.
struct AccessCost {
  SourceSpan Where;
  bool IsShared = false, IsWrite = false;
  /// The bytes that each thread moves in one request.
  uint32_t WidthBytes = 0;
  uint64_t Requests = 0;
  /// Sectors of global memory, or wavefronts of shared memory.
  uint64_t Transfers = 0, FewestTransfers = 0;
};

struct LaunchProfile {
  std::vector<MappedRegion> Regions;
  /// Those whose addresses are known, in the order that they first run.
  std::vector<AccessCost> Accesses;
  /// The loads and stores that are not, because an index comes from data.
  uint32_t UnjudgedAccesses = 0;
  /// The shared bytes that lie within some piece's touched range.
  uint64_t TouchedBytes = 0;
  /// No more can be touched: every shared address was known.
  bool IsTouchedExact = false;
  /// The inputs that were made up for it: "when n = 256".
  std::string Occasion;
};

} // namespace smemlint

#endif
