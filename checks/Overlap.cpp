// cuda-smem-overlap: a store through one piece destroys a value that is then
// wanted through another.

#include "checks/support/PieceUse.h"
#include "engine/check/Fault.h"

namespace smemlint {
namespace {

using llvm::formatv;

/// Two pointers only a few elements apart are views of one array:
///   float *left = tile, *right = tile + 2;
constexpr int64_t MinLengthPerViewShift = 16;

/// Whether the two pieces are two arrays, and not two views of one.
bool areSeparateArrays(const Evidence &Seen, const LostValue &Lost) {
  const PieceUse &Use = Seen.heard<PieceUse>();
  const Piece &Victim = Seen.Run->Pieces[Lost.Victim],
              &Intruder = Seen.Run->Pieces[Lost.Intruder];
  // One pointer that moves is one array:
  //   float *stage = tile + (trip % 2) * 32;
  //   stage[t] = stage[t + 1];
  if (Victim.Where == Intruder.Where && Lost.Read.At == Lost.Overwrite.At)
    return false;
  // A vector pointer that clears an array is a view of it:
  //   ((float4 *)pool)[t] = zeros;
  //   sums[t] = x;
  if (Lost.StoredWholeBytes >
      std::max(Lost.OverwriteWholeBytes, Lost.Overwrite.SizeBytes))
    return false;

  // Neighbours each have bytes of their own, but a view lies within what it
  // views.
  PieceUse::Extent A = Use.extentOf(Lost.Read.Through),
                   B = Use.extentOf(Lost.Overwrite.Through);
  if (B.Begin < A.Begin)
    std::swap(A, B);
  bool AreNeighbours = A.Begin < B.Begin && A.End < B.End;
  bool HaveOneType =
      Seen.site(Lost.Stored).typeName() == Seen.site(Lost.Overwrite).typeName();
  if (AreNeighbours && HaveOneType &&
      MinLengthPerViewShift * (B.Begin - A.Begin) <= A.End - A.Begin)
    return false;
  // `b = a + n` makes b the child of a.
  bool IsOneFromOther =
      Victim.Parent == Lost.Intruder || Intruder.Parent == Lost.Victim;
  if (!Victim.IsUniform || !Intruder.IsUniform)
    return AreNeighbours && !IsOneFromOther;
  // Two `extern __shared__` declarations.
  if (!IsOneFromOther && !Victim.Parent && !Intruder.Parent)
    return true;

  // A piece may lie wholly within another, and yet be an array of its own. It
  // is if it is read too, and its stores wipe out data that nobody has seen:
  //   float *values = pool, *flags = pool + 8;
  //   values[t] = in[t]; flags[t % 4] = 1;
  // It is only a view if it patches a constant, raw bytes or a copied struct,
  // or data that has been read:
  //   tile[t] = 0;
  //   float *inner = tile + 8; inner[t % 4] = in[t];
  bool IsArrayWithin = Lost.WasData && Lost.WasUnread &&
                       Use.extentOf(Lost.Overwrite.Through).IsRead &&
                       Lost.Stored.SizeBytes > 1 && !Lost.StoredWholeBytes &&
                       !Lost.OverwriteWholeBytes;
  bool StartTogether = Victim.OffsetBytes == Intruder.OffsetBytes;
  if (IsOneFromOther)
    return (AreNeighbours || IsArrayWithin) && !StartTogether;
  return AreNeighbours || IsArrayWithin || StartTogether || !HaveOneType;
}

class Overlap final : public Check {
public:
  Overlap()
      : Check("cuda-smem-overlap",
              "Two shared arrays occupy the same bytes while both are in use",
              Severity::Warning, FaultKind::Overlap,
              GpuEvidence::OverwrittenValue, FixKind::None, {}) {}

  void listen(Listeners &To) const override { To.add<PieceUse>(); }

  void checkBlock(const Evidence &Seen, CheckResults &Found) const override {
    bool IsDuplicate = false;
    for (const LostValue &Lost : Seen.heard<PieceUse>().lostValues()) {
      if (!areSeparateArrays(Seen, Lost))
        continue;
      uint64_t Names = uint64_t(Seen.Run->Pieces[Lost.Victim].Where.Loc) << 32 |
                       Seen.Run->Pieces[Lost.Intruder].Where.Loc;
      Fault &Added = Found.add(*this, report(Seen, Lost), Names,
                               {Lost.Read, Lost.Overwrite, Lost.Stored});
      Added.needsThreadsAt(Seen.site(Lost.Read));
      Added.needsThreadsAt(Seen.site(Lost.Overwrite));
      // One wrong offset shifts all the pieces after it.
      Added.IsDuplicate = std::exchange(IsDuplicate, true);
    }
  }

private:
  Finding report(const Evidence &Seen, const LostValue &Lost) const {
    const Piece &Victim = Seen.Run->Pieces[Lost.Victim],
                &Intruder = Seen.Run->Pieces[Lost.Intruder];
    Finding F = Seen.start(
        *this, Lost.Read,
        formatv("read of {0} gets what was stored to {1}: '{2}' and '{3}' "
                "overlap at byte {4} of '{5}'",
                Seen.element(Lost.Read), Seen.element(Lost.Overwrite),
                Victim.Name, Intruder.Name, Lost.Read.OffsetBytes,
                Victim.Variable->name()));
    Seen.addAccess(F, Lost.Overwrite);
    Seen.addAccess(F, Lost.Stored);
    Seen.noteCalls(F, Seen.site(Lost.Read).Where);
    addNote(F, Role::Detail, Seen.place(Lost.Stored),
            formatv("{0} stores {1} here", Seen.thread(Lost.Stored.Lane),
                    Seen.element(Lost.Stored)));
    addNote(
        F, Role::OtherAccess, Seen.place(Lost.Overwrite),
        formatv("{0} overwrites it here", Seen.thread(Lost.Overwrite.Lane)));
    for (const Piece *One : {&Victim, &Intruder})
      addNote(F, One->Parent ? Role::Carve : Role::Declaration, One->Where,
              One->Parent ? formatv("'{0}' starts at byte {1}", One->Name,
                                    One->OffsetBytes)
                                .str()
              : One->isDynamic()
                  ? formatv("'{0}' starts at byte 0, as every 'extern "
                            "__shared__' array does",
                            One->Name)
                        .str()
                  : formatv("'{0}' is declared here", One->Name).str());
    Seen.noteLaunch(F);
    return F;
  }
};

} // namespace

std::unique_ptr<Check> makeOverlap() { return std::make_unique<Overlap>(); }

} // namespace smemlint
