// cuda-smem-size-in-elements: the size lacks its `* sizeof(T)`.

#include "checks/support/Overruns.h"
#include "llvm/ADT/BitVector.h"
#include <map>
#include <set>

namespace smemlint {
namespace {

using llvm::formatv;

constexpr int64_t MaxLayoutBytes = 1 << 20;
constexpr size_t MaxRows = 16;

/// Collects what may be the size of an element of dynamic memory.
struct ElementSizes final : Hears<KnownAccess>, Hears<DataIndexedAccess> {
  void on(RunningBlock &Block, const KnownAccess &Event) override {
    note(Block, Event.Access, Event.In);
    if (Event.In.IsDynamic && Event.Access.Kind != AccessKind::Read)
      noteLayout(Event);
  }
  void on(RunningBlock &Block, const DataIndexedAccess &Event) override {
    note(Block, Event.Access, Event.In);
  }

  void note(RunningBlock &Block, const SharedAccess &A,
            const ShadowObject &In) {
    if (!In.IsDynamic)
      return;
    AccessBytes.insert(std::max(A.SizeBytes, A.WholeBytes));
    const Site &At = Block.run().Sites[A.At];
    if (At.TimesRun <= 1)
      noteStrides(Block.stack().code(), Block.stack().operand(*At.Node, 0));
  }

  void noteLayout(const KnownAccess &Event) {
    uint32_t Size = std::max(Event.Access.SizeBytes, Event.Access.WholeBytes);
    if (Event.BeginBytes < 0 || Event.EndBytes > MaxLayoutBytes ||
        Event.BeginBytes % Size)
      return;
    llvm::BitVector &Stored = Elements[Size];
    if (Stored.size() <= Event.EndBytes / Size)
      Stored.resize(Event.EndBytes / Size + 1);
    // A row starts where the threads' addresses jump.
    int64_t RowStart = -1, Last = -1;
    Event.Lanes.forEach([&](unsigned L) {
      int64_t Offset = Event.offsetOf(L);
      Stored.set(Offset / Size);
      if (Last >= 0 && Offset == Last + Size)
        return void(Last = Offset);
      if (RowStart >= 0 && Offset > RowStart && RowBytes.size() < MaxRows)
        RowBytes.insert(Offset - RowStart);
      RowStart = Last = Offset;
    });
  }

  void noteStrides(const ir::Function &F, const ir::Node &Address) {
    if (Address.Kind == ir::Op::Add)
      for (unsigned I = 0; I < 2; ++I)
        noteStrides(F, F.operand(Address, I));
    else if (Address.Kind == ir::Op::Mul &&
             F.operand(Address, 1).Kind == ir::Op::Const)
      StrideBytes.insert(F.operand(Address, 1).bits());
  }

  /// The sizes of the types accessed, and the constants that multiply indices.
  std::set<uint32_t> AccessBytes, StrideBytes;
  /// The distances between the rows that one store fills.
  std::set<uint64_t> RowBytes;
  /// By size of element: which elements were stored.
  std::map<uint32_t, llvm::BitVector> Elements;
};

/// The size of the elements that \p GivenBytes is a count of, if it is one.
std::optional<uint64_t> countedElementBytes(const Evidence &Seen,
                                            uint64_t GivenBytes) {
  const ElementSizes &Touched = Seen.heard<ElementSizes>();
  uint64_t Needed = Seen.Run->Dynamic.Bytes;
  std::set<uint32_t> Sizes = Touched.AccessBytes;
  Sizes.insert(
      Seen.piece(Seen.Run->Dynamic.Furthest).Variable->IR->ElementBytes);
  for (const std::set<uint32_t> &Candidates : {Sizes, Touched.StrideBytes})
    for (uint64_t Size : Candidates)
      if (Size > 1 && llvm::divideCeil(Needed, Size) == GivenBytes)
        return Size;
  // The last row may end in padding that nothing touches, and the last threads
  // may have nothing to do:
  //   tile[row * 33 + column] = x;
  //   kernel<<<grid, dim3(32, 32), 32 * 33>>>();
  for (uint64_t Size : Sizes) {
    std::set<uint64_t> Rows = Touched.RowBytes;
    Rows.insert(Size * Seen.Given.Call.Block.count());
    for (uint64_t Row : Rows)
      if (Size > 1 && llvm::alignTo(Needed, Row) == GivenBytes * Size)
        return Size;
  }
  // Counts of elements of several types, added up.
  uint64_t Count = 0;
  for (const llvm::BitVector &Stored :
       llvm::make_second_range(Touched.Elements))
    Count += Stored.count();
  if (Touched.Elements.size() > 1 && Count == GivenBytes)
    return Touched.Elements.rbegin()->first;
  return std::nullopt;
}

class SizeInElements final : public Check {
public:
  SizeInElements()
      : Check("cuda-smem-size-in-elements",
              "A launch gives an element count where bytes are due",
              Severity::Error, FaultKind::Size, GpuEvidence::InvalidAccess,
              FixKind::ScaleSize, {{FaultKind::Size, YieldsTo::AtPlace}}) {}

  void listen(Listeners &To) const override {
    To.add<Overruns>();
    To.add<ElementSizes>();
  }

  void checkBlock(const Evidence &Seen, CheckResults &Found) const override {
    std::optional<Overrun> Past = pastDynamicEnd(Seen);
    if (!Past || !Seen.Run->Dynamic.SureBytes)
      return;
    uint64_t Given = Seen.Given.Call.DynamicBytes.value_or(0),
             Needed = Seen.Run->Dynamic.Bytes;
    std::optional<uint64_t> Size = countedElementBytes(Seen, Given);
    if (!Size)
      return;
    Finding F = reportAtLaunch(
        Seen, *this, Past->Access,
        formatv("launch of {0} gives {1} of shared memory, which is a count of "
                "{2}-byte elements; the kernel needs {3}",
                Seen.kernelName(), countOf(Given, "byte"), *Size,
                countOf(Needed, "byte")),
        "the size is in bytes");
    F.Evidence.ElementBytes = *Size;
    addDynamicFault(Seen, *this, std::move(F), *Past, Found).Proof =
        Standard::TwoSizes;
  }
};

} // namespace

std::unique_ptr<Check> makeSizeInElements() {
  return std::make_unique<SizeInElements>();
}

} // namespace smemlint
