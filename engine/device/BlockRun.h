// Executes one block of a launch, and says what its threads did.

#ifndef SMEMLINT_ENGINE_DEVICE_BLOCKRUN_H
#define SMEMLINT_ENGINE_DEVICE_BLOCKRUN_H

#include "engine/device/KernelCall.h"
#include "engine/link/Trail.h"
#include <set>

namespace smemlint {

using SiteId = uint32_t;
using PieceId = uint32_t;

/// An operation, on one call path.
struct Site {
  Trail Where;
  const ir::Node *Node = nullptr;
  /// The same for this site in any run of the kernel.
  uint64_t Key = 0;
  unsigned TimesRun = 0;
  /// The most threads that accessed shared memory here together.
  unsigned MostLanes = 0;
  /// It stored a value that was there already, which may have hidden a race.
  bool StoredSameValue = false;

  /// The type accessed, as the author spells it.
  llvm::StringRef typeName() const {
    return Where.Steps[0].In->text(Node->Text);
  }
};

/// A shared variable, or a pointer into one that the author gave a name.
struct Piece {
  /// 0 for a variable.
  PieceId Parent = 0;
  const LinkedGlobal *Variable = nullptr;
  llvm::StringRef Name;
  Place Where;
  /// From the start of the variable, for the first thread that has it.
  int64_t OffsetBytes = 0;
  /// All threads have the same pointer.
  bool IsUniform = true;
  /// The low bits of the variable's address.
  int64_t VariableStart = 0;

  int64_t offsetOf(int64_t Address) const {
    return int32_t(uint64_t(Address) - VariableStart);
  }
  bool isDynamic() const {
    return Variable->IR->Where == ir::Space::DynamicShared;
  }
};

enum class AccessKind : uint8_t { Read, Write, Atomic };

/// One thread's access to shared memory.
struct Touch {
  SiteId At = 0;
  PieceId Through = 0;
  unsigned Lane = 0;
  AccessKind Kind = AccessKind::Read;
  /// From the start of the variable.
  int64_t OffsetBytes = 0;
  uint32_t SizeBytes = 0;
  /// The index comes from data; OffsetBytes is one that it may give.
  bool IsIndexUnknown = false;
  /// Accesses are numbered in the order that they are executed.
  uint32_t Time = 0;
};

/// A fault is *sure* if no assumption about unknown data is needed for it.
struct RaceEvent {
  Touch Later, Earlier;
  bool IsSure = false, CrossesWarps = false;
  /// Earlier is an asynchronous copy that nothing has waited for.
  bool IsInFlight = false;
  /// How often Later's site had run when the race first showed.
  unsigned Occurrence = 0;
  /// The number of block barriers before it.
  unsigned Epoch = 0;
};

struct BoundsEvent {
  Touch Access;
  bool IsSure = false;
};

struct AlignmentEvent {
  Touch Access;
  uint32_t AlignBytes = 0;
  bool IsSure = false;
  /// The offset is fine, but the variable itself is not declared so aligned.
  bool BlamesDeclaration = false;
};

/// Stored was overwritten through another piece before Read could get it.
struct OverlapEvent {
  Touch Stored, Overwrite, Read;
  PieceId Victim = 0, Intruder = 0;
  /// No read at all got the stored value.
  bool WasUnread = false;
};

struct UnwrittenEvent {
  Touch Read;
  SiteId Use = 0;
  bool IsSure = false;
};

struct DivergenceEvent {
  /// Present waits at Barrier, while Absent goes on to Next.
  SiteId Barrier = 0, Next = 0;
  unsigned Present = 0, Absent = 0;
  Place Branch;
  bool IsSure = false, IsOnData = false;
};

/// What the block touches of dynamic shared memory.
struct DynamicFootprint {
  /// The end of the furthest access, of the sure ones and of all.
  uint64_t SureBytes = 0, Bytes = 0;
  Touch Furthest;
  /// The first access at all, preferring one that is sure to happen.
  std::optional<BoundsEvent> First;
  /// The sizes of the types accessed and of the strides of their indices.
  std::set<uint32_t> AccessBytes, StrideBytes;
};

/// Something that was not analysed.
struct Gap {
  Place Where;
  std::string Reason;
};

struct BlockRun {
  Dim3 Index = {0, 0, 0};
  std::vector<Site> Sites;
  std::vector<Piece> Pieces = {Piece()};

  std::vector<RaceEvent> Races;
  /// The first for each site. Those past the end of dynamic memory are here
  /// only if the launch says where it ends.
  std::vector<BoundsEvent> OutOfBounds;
  std::vector<AlignmentEvent> Misaligned;
  std::vector<OverlapEvent> Overlaps;
  std::vector<UnwrittenEvent> UnwrittenReads;
  std::vector<DivergenceEvent> Divergences;
  DynamicFootprint Dynamic;
  std::vector<Gap> Gaps;

  /// An assert or a trap says that the author ruled this launch out.
  bool IsRuledOut = false;
  /// Another block of the grid might behave differently.
  bool DependsOnBlock = false;
  /// A loop that uses shared memory was left before its last trip.
  bool HasCutSharedLoop = false;
  /// Shared accesses and barriers, counted for each thread that made them.
  uint64_t Activity = 0;
  /// The cost of the run, in about the time of one operation in one thread.
  uint64_t Work = 0;
};

class AccessObserver;

BlockRun executeBlock(const Program &Linked, const KernelCall &Call, Dim3 Index,
                      AccessObserver *Observer = nullptr);

/// The threadIdx of \p Lane.
inline Dim3 threadOf(unsigned Lane, Dim3 Block) {
  return {Lane % Block.X, Lane / Block.X % Block.Y, Lane / Block.X / Block.Y};
}

} // namespace smemlint

#endif
