#include "engine/profile/Profile.h"
#include "engine/profile/Instructions.h"
#include "llvm/ADT/MapVector.h"

namespace smemlint {
namespace {

/// Draws the regions of shared memory.
class Mapper {
public:
  Mapper(const Evidence &Seen, const BlockTrace &Trace,
         llvm::ArrayRef<Fault> Faults)
      : Run(Trace.Run), Dynamic{"", true, Seen.witness().DynamicBytes} {
    for (const SharedLayout::Slot &Slot :
         Seen.Launch.Kernel->sharedLayout().Slots)
      staticRegion(*Slot.Variable);
    for (const auto &[Through, Reach] : Trace.Reach)
      addReach(Through, Reach);
    for (const Fault &Found : Faults)
      markFault(Found);
  }

  std::vector<MappedRegion> take() {
    std::vector<MappedRegion> Regions;
    for (MappedRegion &Region : llvm::make_second_range(Statics))
      Regions.push_back(std::move(Region));
    if (Dynamic.SizeBytes || !Dynamic.Pieces.empty())
      Regions.push_back(std::move(Dynamic));
    for (MappedRegion &Region : Regions) {
      llvm::stable_sort(Region.Pieces, [](const auto &A, const auto &B) {
        return A.Touched.Begin < B.Touched.Begin;
      });
      markOverruns(Region);
    }
    return Regions;
  }

private:
  MappedRegion &staticRegion(const LinkedGlobal &Variable) {
    return Statics
        .insert(
            {&Variable, {Variable.name().str(), false, Variable.IR->SizeBytes}})
        .first->second;
  }

  MappedRegion &regionOf(PieceId Id) {
    const Piece &Own = Run.Pieces[Id];
    return Own.isDynamic() ? Dynamic : staticRegion(*Own.Variable);
  }

  /// A pointer that is named again on each trip or call is drawn once.
  MappedPiece *drawn(PieceId Id) {
    SourceSpan Where = Run.Pieces[Id].Where.span();
    for (MappedPiece &Known : regionOf(Id).Pieces)
      if (Known.Where == Where && Known.Name == Run.Pieces[Id].Name)
        return &Known;
    return nullptr;
  }

  void addReach(PieceId Id, const PieceReach &Reach) {
    while (Run.Pieces[Id].Name.empty() && Run.Pieces[Id].Parent)
      Id = Run.Pieces[Id].Parent;
    const Piece &Own = Run.Pieces[Id];
    MappedRegion &Region = regionOf(Id);
    if (Region.Name.empty())
      Region.Name = Own.Variable->name();
    MappedPiece *Shape = drawn(Id);
    if (!Shape)
      Shape = &Region.Pieces.emplace_back(
          MappedPiece{Own.Name.str(),
                      Own.Where.span(),
                      {Own.OffsetBytes, Own.OffsetBytes}});
    Shape->IsOpenEnded |= Reach.IsOpenEnded;
    std::optional<ByteRange> Touched = Reach.Touched;
    if (Shape->Touched.size())
      extend(Touched, Shape->Touched);
    Shape->Touched = Touched.value_or(Shape->Touched);
  }

  void mark(FaultKind Kind, PieceId Through, ByteRange Bytes) {
    std::vector<MappedFault> &Faults = regionOf(Through).Faults;
    if (llvm::none_of(Faults, [&](const MappedFault &Known) {
          return Known.Kind == Kind && Known.Bytes == Bytes;
        }))
      Faults.push_back({Kind, Bytes});
  }

  static ByteRange bytesOf(const Touch &Access) {
    return {Access.OffsetBytes, Access.OffsetBytes + Access.SizeBytes};
  }

  void markFault(const Fault &Found) {
    const Touch &Access = Found.Accesses.front();
    ByteRange Bytes = bytesOf(Access);
    if (Found.kind() == FaultKind::Overlap) {
      const MappedPiece *A = drawn(Access.Through),
                        *B = drawn(Found.Accesses[1].Through);
      if (A && B && A->Touched.Begin < B->Touched.End &&
          B->Touched.Begin < A->Touched.End)
        Bytes = {std::max(A->Touched.Begin, B->Touched.Begin),
                 std::min(A->Touched.End, B->Touched.End)};
    }
    mark(Found.kind(), Access.Through, Bytes);
  }

  static void markOverruns(MappedRegion &Region) {
    int64_t Size = Region.SizeBytes;
    std::optional<ByteRange> Whole = ByteRange{0, Size};
    for (const MappedPiece &Shape : Region.Pieces)
      if (Shape.Touched.size())
        extend(Whole, Shape.Touched);
    for (ByteRange Outside :
         {ByteRange{Whole->Begin, 0}, ByteRange{Size, Whole->End}})
      if (Outside.size())
        Region.Faults.push_back({FaultKind::Size, Outside});
  }

  const BlockRun &Run;
  llvm::MapVector<const LinkedGlobal *, MappedRegion> Statics;
  MappedRegion Dynamic;
};

} // namespace

/// The pieces are in order of their first bytes.
static uint64_t bytesCovered(const MappedRegion &Region) {
  int64_t Bytes = 0, Counted = INT64_MIN;
  for (const MappedPiece &Shape : Region.Pieces) {
    Counted = std::max(Counted, Shape.Touched.Begin);
    Bytes += std::max<int64_t>(Shape.Touched.End - Counted, 0);
    Counted = std::max(Counted, Shape.Touched.End);
  }
  return Bytes;
}

static std::vector<AccessCost>
costsOf(const BlockRun &Run, llvm::ArrayRef<TracedAccess> Instructions) {
  // The calls of a helper are summed at its one line.
  using Key = std::tuple<ir::LocId, const ir::Unit *, unsigned, unsigned>;
  llvm::MapVector<Key, AccessCost> Costs;
  for (const TracedAccess &Access : Instructions) {
    Place Where = Run.Sites[Access.At].Where.place();
    bool IsShared = Access.Through != 0;
    forEachRequest(Access, [&](unsigned, const WarpRequest &Request) {
      AccessCost &Cost =
          Costs[{Where.Loc, Where.Unit, IsShared, Access.IsWrite}];
      if (!Cost.Requests++)
        Cost = {Where.span(), IsShared, Access.IsWrite, Access.WidthBytes, 1};
      Transfers Own = IsShared ? banksUsed(Request).Wavefronts
                               : unitsTouched(Request, SectorBytes);
      Cost.Transfers += Own.Taken;
      Cost.FewestTransfers += Own.Fewest;
    });
  }
  auto Values = llvm::make_second_range(Costs);
  return {Values.begin(), Values.end()};
}

static uint32_t countUnjudged(const BlockTrace &Trace) {
  auto PlaceOf = [&](SiteId At) { return Trace.Run.Sites[At].Where.place(); };
  std::set<SiteId> Sites = Trace.Sites;
  for (const TracedAccess &Access : Trace.Accesses)
    if (Sites.count(Access.At))
      forEachRequest(Access, [&](unsigned, const WarpRequest &) {
        Sites.erase(Access.At);
      });
  std::set<SourceSpan> Places;
  for (SiteId At : Sites)
    Places.insert(PlaceOf(At).span());
  return Places.size();
}

LaunchProfile profileOf(const Evidence &Seen, const BlockTrace &Trace,
                        llvm::ArrayRef<TracedAccess> Instructions,
                        llvm::ArrayRef<Fault> Faults) {
  LaunchProfile Profile = {.Regions = Mapper(Seen, Trace, Faults).take(),
                           .Accesses = costsOf(Trace.Run, Instructions),
                           .UnjudgedAccesses = countUnjudged(Trace),
                           .IsTouchedExact = Trace.isComplete()};
  for (const MappedRegion &Region : Profile.Regions) {
    Profile.TouchedBytes += bytesCovered(Region);
    for (const MappedPiece &Shape : Region.Pieces)
      Profile.IsTouchedExact &= !Shape.IsOpenEnded;
  }
  return Profile;
}

} // namespace smemlint
