// cuda-launch-config: CUDA refuses the grid or the block, and runs nothing.

#include "engine/check/Fault.h"

namespace smemlint {
namespace {

using llvm::formatv;

/// One thing that is wrong with a shape.
struct Refusal {
  /// The same for any input at which it is wrong in this way.
  enum : uint8_t { Empty, TooLarge } Why;
  /// The extents that are to blame.
  llvm::ArrayRef<Term> Extents;
  /// Continues "launch of 'k' has".
  std::string Text;
  bool BlamesBounds = false;
};

std::optional<Refusal> refuseAxes(llvm::StringRef What, Dim3 Shape,
                                  llvm::ArrayRef<Term> Extents,
                                  llvm::ArrayRef<uint32_t> Limits) {
  std::array Sizes = {Shape.X, Shape.Y, Shape.Z};
  for (auto [Axis, Size, Most] : llvm::enumerate(Sizes, Limits)) {
    if (!Size)
      return Refusal{
          Refusal::Empty, Extents.slice(Axis, 1),
          formatv("an empty {0}: {0}Dim.{1} is 0", What, "xyz"[Axis])};
    if (Size > Most)
      return Refusal{Refusal::TooLarge, Extents.slice(Axis, 1),
                     formatv("{0}Dim.{1} = {2}, but the most is {3}", What,
                             "xyz"[Axis], Size, Most)};
  }
  return std::nullopt;
}

std::optional<Refusal> refuseBlock(const Evidence &Seen) {
  const HostLaunch &Launch = Seen.Launch;
  Dim3 Block = Seen.Given.Call.Block;
  if (auto OnAxis = refuseAxes("block", Block, Launch.Block, MaxBlockExtents))
    return OnAxis;
  std::string Has =
      formatv("a block of {0}{1}", Seen.blockShape(),
              Block.count() == Block.X
                  ? ""
                  : formatv(", which is {0}", Block.count()).str());
  if (Block.count() > MaxBlockThreads)
    return Refusal{Refusal::TooLarge, Launch.Block,
                   formatv("{0}, but the most is {1}", Has, MaxBlockThreads)};
  if (uint32_t Bound = Launch.Kernel->IR->MaxThreads;
      Bound && Block.count() > Bound)
    return Refusal{
        Refusal::TooLarge, Launch.Block,
        formatv("{0}, but its __launch_bounds__ allow {1}", Has, Bound), true};
  return std::nullopt;
}

/// An extent that a branch makes 0 is the program's case of no input at all,
/// which is no ordinary input:
///   int kept = count == 0 ? 0 : compact(items, count);
///   kernel<<<kept, 256>>>(items);
bool isCaseOfNoInput(const TermPool &Terms, const Refusal &Refused) {
  bool Branches = false;
  Terms.walk(Refused.Extents, [&](Term T) {
    Branches |= llvm::is_contained({ir::Op::If, ir::Op::Min, ir::Op::Max},
                                   Terms[T].Kind);
  });
  return Refused.Why == Refusal::Empty && Branches;
}

class LaunchConfig final : public Check {
public:
  LaunchConfig()
      : Check("cuda-launch-config",
              "A launch has a block or a grid that is too large, or empty",
              Severity::Error, FaultKind::LaunchShape,
              GpuEvidence::RefusedShape, FixKind::None, {}) {}

  void checkShape(const Evidence &Seen, CheckResults &Found) const override {
    const HostLaunch &Launch = Seen.Launch;
    std::array Parts = {
        refuseBlock(Seen),
        refuseAxes("grid", Seen.Given.Call.Grid, Launch.Grid, MaxGridExtents)};
    for (auto [Part, Refused] : llvm::enumerate(Parts)) {
      if (!Refused || isCaseOfNoInput(Seen.Host.Terms, *Refused))
        continue;
      Finding F = Seen.start(
          *this, Launch.Where.place(),
          formatv("launch of {0} has {1}", Seen.kernelName(), Refused->Text));
      if (Refused->BlamesBounds)
        addNote(F, Role::Declaration, Launch.Kernel->place(),
                "the kernel is declared here");
      Seen.noteLaunchContext(F);
      Fault &Added = Found.add(*this, std::move(F), 2 * Part + Refused->Why);
      Added.RestsOn = Aspect::Admission | Aspect::Entry;
      if (!Seen.Host.Terms.inputsOf(Refused->Extents).empty())
        Added.RestsOn |= Aspect::Guards;
      if (Seen.Host.Terms.dependsOnLostValue(Refused->Extents))
        Added.Doubts.add(Assumption::LostShape, {});
    }
  }
};

} // namespace

std::unique_ptr<Check> makeLaunchConfig() {
  return std::make_unique<LaunchConfig>();
}

} // namespace smemlint
