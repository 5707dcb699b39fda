#include "engine/device/OverlapDetector.h"

namespace smemlint {

/// Two pointers only a few elements apart are views of one array, as the left
/// and right neighbours of a stencil are.
constexpr int64_t MinLengthPerViewShift = 16;

void OverlapDetector::noteExtent(const SharedAccess &Access, int64_t Begin,
                                 int64_t End) {
  Extents.resize(Run.Pieces.size());
  Extent &Own = Extents[Access.Through];
  Own.Begin = std::min(Own.Begin, Begin);
  Own.End = std::max(Own.End, End);
  Own.IsRead |= Access.Kind == AccessKind::Read;
}

/// The ancestors of two pieces where their lines part: two siblings, or a
/// parent and its child.
std::pair<PieceId, PieceId> OverlapDetector::diverge(PieceId A,
                                                     PieceId B) const {
  // A piece's number is above its parent's.
  while (A != B) {
    PieceId &Younger = A > B ? A : B;
    PieceId Parent = Run.Pieces[Younger].Parent, Older = std::min(A, B);
    if (Parent == Older || Parent == Run.Pieces[Older].Parent)
      break;
    Younger = Parent;
  }
  return {A, B};
}

OverlapDetector::NamePair
OverlapDetector::namesOf(std::pair<PieceId, PieceId> Pieces) const {
  return {Run.Pieces[Pieces.first].Where.Loc,
          Run.Pieces[Pieces.second].Where.Loc};
}

void OverlapDetector::noteForeignRead(Stamp Read, const ShadowCell &Cell,
                                      int64_t OffsetBytes) {
  const SharedAccess &Reader = Log[Read.access()],
                     &Writer = Log[Cell.Write.access()];
  std::tuple Seen(Reader.Through, Cell.Write.access(), Cell.Displaced.access());
  if (std::exchange(LastSeen, Seen) == Seen)
    return;
  std::pair Pieces = diverge(Reader.Through, Writer.Through);
  const SharedAccess &Stored = Log[Cell.Displaced.access()];
  if (!Cell.Displaced || Stored.Through != Reader.Through || Writer.IsUpdate ||
      Reader.LibraryCall) {
    Communicating.insert(namesOf(Pieces));
    return;
  }
  if (Writer.GuardSerial)
    return;
  Candidates.try_emplace(
      namesOf(Pieces), OverlapEvent{Log.touch(Cell.Displaced, OffsetBytes),
                                    Log.touch(Cell.Write, OffsetBytes),
                                    Log.touch(Read, OffsetBytes), Pieces.first,
                                    Pieces.second, Cell.WasUnread});
}

bool OverlapDetector::isFault(const OverlapEvent &Event) const {
  const Piece &Victim = Run.Pieces[Event.Victim],
              &Intruder = Run.Pieces[Event.Intruder];
  if (Victim.Where == Intruder.Where && Event.Read.At == Event.Overwrite.At)
    return false;
  Extent A = Extents[Event.Read.Through], B = Extents[Event.Overwrite.Through];
  if (B.Begin < A.Begin)
    std::swap(A, B);
  // `b = a + n` makes b the child of a, and yet they are neighbours if each
  // has bytes of its own. A view lies within what it views.
  bool AreNeighbours = A.Begin < B.Begin && A.End < B.End;
  const SharedAccess &Stored = Log[Event.Stored.Time],
                     &Overwrite = Log[Event.Overwrite.Time];
  bool HaveOneType =
      Run.Sites[Stored.At].typeName() == Run.Sites[Overwrite.At].typeName();
  bool IsShiftedView =
      AreNeighbours && HaveOneType &&
      MinLengthPerViewShift * (B.Begin - A.Begin) <= A.End - A.Begin;
  // Clearing in vectors and then filling in scalars uses one array, not two.
  bool IsWideView =
      Stored.WholeBytes > std::max(Overwrite.WholeBytes, Overwrite.SizeBytes);
  if (IsShiftedView || IsWideView)
    return false;
  bool AreKin =
      Victim.Parent == Event.Intruder || Intruder.Parent == Event.Victim;
  if (!Victim.IsUniform || !Intruder.IsUniform)
    return AreNeighbours && !AreKin;
  if (!AreKin && !Victim.Parent && !Intruder.Parent)
    return true;
  // A view patches what was cleared, read already or mere bytes, or is not read
  // itself. An array of its own wipes out data that nobody has seen yet.
  bool IsArrayWithin = Stored.StoresData && Event.WasUnread &&
                       Extents[Event.Overwrite.Through].IsRead &&
                       Stored.SizeBytes > 1 && !Stored.WholeBytes &&
                       !Overwrite.WholeBytes;
  if (AreKin)
    return (AreNeighbours || IsArrayWithin) &&
           Victim.OffsetBytes != Intruder.OffsetBytes;
  return AreNeighbours || IsArrayWithin ||
         Victim.OffsetBytes == Intruder.OffsetBytes || !HaveOneType;
}

void OverlapDetector::finish() {
  Extents.resize(Run.Pieces.size());
  for (const auto &[Names, Event] : Candidates)
    if (!Communicating.contains(Names) &&
        !Communicating.contains({Names.second, Names.first}) && isFault(Event))
      Run.Overlaps.push_back(Event);
  llvm::stable_sort(Run.Overlaps,
                    [](const OverlapEvent &A, const OverlapEvent &B) {
                      return A.Read.Time < B.Read.Time;
                    });
}

} // namespace smemlint
