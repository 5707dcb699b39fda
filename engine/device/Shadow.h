// The records that shadow memory is made of.

#ifndef SMEMLINT_ENGINE_DEVICE_SHADOW_H
#define SMEMLINT_ENGINE_DEVICE_SHADOW_H

#include "engine/device/BlockRun.h"
#include "engine/device/Guard.h"

namespace smemlint {

/// One operation on one shared variable, by all the threads that run it.
struct SharedAccess {
  SiteId At = 0;
  PieceId Through = 0;
  AccessKind Kind = AccessKind::Read;
  uint32_t SizeBytes = 0, AlignBytes = 1;
  /// It builds on the old value, and so initialises nothing.
  bool IsUpdate = false;
  bool IsCompareSwap = false;
  /// It stores something other than one constant.
  bool StoresData = false;
  /// The size of the whole object, when this is one part of a copy of it.
  uint32_t WholeBytes = 0;
  /// Numbers the call of a library function that it is in; 0 in user code.
  uint32_t LibraryCall = 0;
  uint32_t GuardSerial = 0;

  // These are dropped at the next barrier.
  LaneMask Lanes;
  GuardRef Guards = nullptr;
  LaneValue Address, Stored;
};

/// An access and a lane; false if there is none.
class Stamp {
public:
  static constexpr uint32_t MaxAccesses = UINT32_MAX / MaxBlockThreads;

  Stamp() = default;
  Stamp(uint32_t Access, unsigned Lane)
      : Bits(Access * MaxBlockThreads + Lane) {}

  uint32_t access() const { return Bits / MaxBlockThreads; }
  unsigned lane() const { return Bits % MaxBlockThreads; }
  unsigned warp() const { return lane() / WarpThreads; }
  explicit operator bool() const { return Bits != 0; }
  bool operator==(const Stamp &) const = default;

private:
  uint32_t Bits = 0;
};

/// The last thread to do something, with one before it from another warp and
/// one from the same warp. Whoever comes next differs from at least one.
struct RecentThreads {
  Stamp Last, OtherWarp, SameWarp;

  void note(Stamp New) {
    if (Last.warp() != New.warp())
      OtherWarp = Last;
    else if (Last.lane() != New.lane())
      SameWarp = Last;
    Last = New;
  }
  /// As if each of \p Lanes were noted in turn.
  void noteAll(uint32_t Access, const LaneMask &Lanes) {
    RecentThreads Noted = *this;
    Lanes.forEach([&](unsigned Lane) { Noted.note(Stamp(Access, Lane)); });
    *this = Noted;
  }
};

/// The history of one granule of shared memory.
struct ShadowCell {
  Stamp Write;
  /// The write through another piece that Write replaced.
  Stamp Displaced;
  RecentThreads Reads, Atomics;
  /// The first granule of a stored value holds all of it, and its size.
  int64_t Base = 0;
  uint64_t Symbol = 0;
  /// The read of unwritten memory that the value depends on, if any.
  uint32_t UnwrittenRead = 0;
  uint8_t ValueBytes = 0;
  /// Nothing read what Displaced stored.
  bool WasUnread = false;
  Source From = Source::Loaded;
};

/// One static variable, or all of dynamic shared memory.
struct ShadowObject {
  ObjectId Object = 0;
  /// The low bits of its address: where it lies in the block's shared memory.
  int64_t StartBytes = 0;
  /// Unset for dynamic memory that no launch gives a size.
  std::optional<int64_t> SizeBytes;
  bool IsDynamic = false;
  uint32_t AlignBytes = 1;
  PieceId Root = 0;
  /// A granule is four bytes until something smaller is accessed.
  unsigned GranuleShift = 2;
  std::vector<ShadowCell> Cells;
  /// Values stored before this time may have been changed since.
  uint32_t ValuesLostAt = 0;
  /// Bytes with no recorded write may have been written all the same.
  bool MayBeWritten = false;
  /// Its writes may take effect after their own time.
  bool HasAsyncWrites = false;
  /// The time of its last write, and of the last that was not an update.
  uint32_t LastChange = 0, LastInitialisation = 0;
  /// The last change, if that was a store through an unknown index.
  uint32_t DataIndexedStore = 0;

  int64_t offsetOf(int64_t Address) const {
    // Shared addresses have 32 bits, so an unsigned index of -1 goes back one.
    return int32_t(uint64_t(Address) - StartBytes);
  }
};

} // namespace smemlint

#endif
