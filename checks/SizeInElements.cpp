// cuda-smem-size-in-elements: the size lacks its `* sizeof(T)`.

#include "checks/support/Overruns.h"
#include <set>

namespace smemlint {
namespace {

using llvm::formatv;

/// Collects what may be the size of an element of dynamic memory.
struct ElementSizes final : Hears<KnownAccess>, Hears<DataIndexedAccess> {
  void on(RunningBlock &Block, const KnownAccess &Event) override {
    note(Block, Event.Access, Event.In);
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
  // Some elements may go untouched, as padding does. With many more, the size
  // is as likely to be wrong in some other way.
  //   tile[row * 33 + column] = x;
  //   kernel<<<grid, dim3(32, 32), 32 * 33>>>();
  for (uint64_t Size : Sizes)
    if (Size > 1 && Needed <= GivenBytes * Size &&
        (8 * Needed > GivenBytes * std::max<uint64_t>(6 * Size, 13) ||
         (GivenBytes % Size && 2 * Needed > 3 * GivenBytes)))
      return Size;
  // Counts of elements of several types, added up.
  const std::set<uint32_t> &Mixed = Touched.AccessBytes;
  if (Mixed.size() > 1 && Needed > GivenBytes * std::max(*Mixed.begin(), 2U) &&
      Needed < GivenBytes * *Mixed.rbegin())
    return *Mixed.begin() > 1 ? *Mixed.begin() : *Mixed.rbegin();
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
    addDynamicFault(Seen, *this, std::move(F), *Past, Found).IsExactCount =
        Given * *Size == Needed;
  }
};

} // namespace

std::unique_ptr<Check> makeSizeInElements() {
  return std::make_unique<SizeInElements>();
}

} // namespace smemlint
