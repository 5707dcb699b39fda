// Where shared accesses land: bounds, alignment and the dynamic footprint.

#include "engine/device/SharedMemory.h"

namespace smemlint {

/// Accesses past this are checked for bounds, but not shadowed.
constexpr int64_t MaxShadowBytes = 1 << 20;
/// The widest access that a GPU makes, and so the strictest alignment.
constexpr uint32_t MaxAccessAlignBytes = 16;
/// A mask that admits far more than the array holds unpacks a field; it was
/// never meant as the bound. A whole byte is the likelier to be one.
constexpr int64_t MaxMaskOvershoot = 4, MaxByteMaskOvershoot = 2;

void SharedMemory::noteOutOfBounds(Touch Access, bool IsSure) {
  auto Known = llvm::find_if(Run.OutOfBounds, [&](const BoundsEvent &E) {
    return E.Access.At == Access.At &&
           (E.Access.OffsetBytes < 0) == (Access.OffsetBytes < 0);
  });
  if (Known == Run.OutOfBounds.end())
    Run.OutOfBounds.push_back({Access, IsSure});
  else if (IsSure && !Known->IsSure)
    *Known = {Access, IsSure};
}

void SharedMemory::noteFootprint(Touch Access, uint8_t Traits) {
  DynamicFootprint &Dynamic = Run.Dynamic;
  bool Happens = !(Traits & (Switches | IsLost));
  if (!Dynamic.First || (Happens && !Dynamic.First->IsSure))
    Dynamic.First = {Access, Happens};
  uint64_t End = std::max<int64_t>(Access.OffsetBytes + Access.SizeBytes, 0);
  Dynamic.Bytes = std::max(Dynamic.Bytes, End);
  if (!mayBeKeptOut(Traits) && End > Dynamic.SureBytes) {
    Dynamic.SureBytes = End;
    Dynamic.Furthest = Access;
  }
}

void SharedMemory::checkAlignment(const ShadowObject &In, uint32_t Id,
                                  const LaneMask &Lanes) {
  const SharedAccess &A = Log[Id];
  int64_t Align = std::min(A.AlignBytes, MaxAccessAlignBytes);
  if (llvm::any_of(Run.Misaligned, [&](const AlignmentEvent &E) {
        return E.Access.At == A.At;
      }))
    return;
  auto Offset = [&](unsigned Lane) {
    return In.offsetOf(A.Address.Base[Lane]);
  };
  LaneMask Skewed = Lanes.filter(
      [&](unsigned L) { return (In.StartBytes + Offset(L)) % Align; });
  unsigned Lane = (Skewed.any() ? Skewed : Lanes).first();
  // The compiler may place a variable better than it is declared, and a lucky
  // place hides the fault; only an unlucky one in declaration order is sure.
  bool IsSure = Skewed.any() && !(traitsOf(A.Guards.get(), Lane) &
                                  (Switches | Elects | IsLost));
  Touch Access = Log.touch(Stamp(Id, Lane), Offset(Lane));
  Access.SizeBytes = std::max(A.SizeBytes, A.WholeBytes);
  Run.Misaligned.push_back(
      {Access, uint32_t(Align), IsSure, Offset(Lane) % Align == 0});
}

LaneMask SharedMemory::checkPlacement(ShadowObject &In, uint32_t Id) {
  const SharedAccess &A = Log[Id];
  const Column::View Addresses = A.Address.Base.view();
  LaneMask Known = A.Lanes;
  if (!A.Address.isKnown())
    Known = Known.filter([&](unsigned L) { return !A.Address.Symbol[L]; });
  if (!Known.any())
    return Known;

  int64_t Low = INT64_MAX, High = INT64_MIN, Size = A.SizeBytes;
  uint64_t LowBits = 0;
  unsigned Highest = 0;
  auto Measure = [&](unsigned Lane) {
    int64_t Offset = In.offsetOf(Addresses[Lane]);
    LowBits |= Offset;
    Low = std::min(Low, Offset);
    Highest = Offset > High ? Lane : Highest;
    High = std::max(High, Offset);
  };
  if (A.Address.Base.isUniform())
    Measure(Known.first());
  else
    Known.forEach(Measure);
  auto TouchOf = [&](unsigned Lane) {
    return Log.touch(Stamp(Id, Lane), In.offsetOf(Addresses[Lane]));
  };
  uint32_t Align = std::min(A.AlignBytes, MaxAccessAlignBytes);
  if (((LowBits | In.StartBytes) & (Align - 1)) || Align > In.AlignBytes)
    checkAlignment(In, Id, Known);
  if (In.IsDynamic) {
    noteFootprint(TouchOf(Highest), traitsOf(A.Guards.get(), Highest));
    Run.Dynamic.AccessBytes.insert(std::max(A.SizeBytes, A.WholeBytes));
  }

  auto Within = [&](int64_t End) {
    return Known.filter([&](unsigned Lane) {
      int64_t Offset = In.offsetOf(Addresses[Lane]);
      return Offset >= 0 && Offset + Size <= End;
    });
  };
  int64_t End = In.SizeBytes.value_or(INT64_MAX);
  if (Low < 0 || High + Size > End) {
    LaneMask Outside = Known - Within(End);
    LaneMask Sure = Outside.filter(
        [&](unsigned L) { return !mayBeKeptOut(traitsOf(A.Guards.get(), L)); });
    noteOutOfBounds(TouchOf((Sure.any() ? Sure : Outside).first()), Sure.any());
  }
  // Dynamic memory is followed past its end, so that a wrong size hides no
  // race.
  End = In.IsDynamic ? MaxShadowBytes : std::min(End, MaxShadowBytes);
  if (Low < 0 || High + Size > End)
    Known = Within(End);
  if (Known.any()) {
    prepareCells(In, std::min(High + Size, End), LowBits | Size);
    Overlaps.noteExtent(A, Low, High + Size);
  }
  return Known;
}

void SharedMemory::checkBlindBounds(const ShadowObject &In, uint32_t Id,
                                    const LaneMask &Lanes) {
  const SharedAccess &A = Log[Id];
  unsigned Lane = Lanes.first();
  uint8_t Traits = traitsOf(A.Guards.get(), Lane);
  if (A.Address.MayStray)
    return;
  Touch Access = Log.touch(Stamp(Id, Lane), 0);
  Access.IsIndexUnknown = true;
  if (In.IsDynamic) {
    noteFootprint(Access, Traits | Bounds);
    Run.Dynamic.AccessBytes.insert(std::max(A.SizeBytes, A.WholeBytes));
  }
  const UnknownRange *Range = A.Address.range();
  if (!Range || !Range->IsExplicit || !In.SizeBytes)
    return;
  Lanes.forEach([&](unsigned L) {
    int64_t Offset = In.offsetOf(A.Address.Base[L]) + Range->High;
    if (Offset > Access.OffsetBytes)
      std::tie(Access.Lane, Access.OffsetBytes) = std::pair(L, Offset);
  });
  int64_t End = Access.OffsetBytes + Access.SizeBytes;
  bool IsByte = Range->High == UINT8_MAX * Range->Step;
  bool IsMeant =
      End <= *In.SizeBytes * (IsByte ? MaxByteMaskOvershoot : MaxMaskOvershoot);
  if (In.IsDynamic && IsMeant)
    noteFootprint(Access, Traits);
  if (End > *In.SizeBytes)
    noteOutOfBounds(Access, IsMeant && !mayBeKeptOut(Traits));
}

} // namespace smemlint
