// cuda-smem-missing-size: the launch leaves out the size, or gives 0.

#include "checks/support/Overruns.h"

namespace smemlint {
namespace {

using llvm::formatv;

class MissingSize final : public Check {
public:
  MissingSize()
      : Check("cuda-smem-missing-size",
              "A kernel uses dynamic shared memory, and its launch gives none",
              Severity::Error, FaultKind::Size, GpuEvidence::InvalidAccess,
              FixKind::GiveSize, {}) {}

  void checkBlock(const Evidence &Seen, CheckResults &Found) const override {
    const DynamicFootprint &Touched = Seen.Run->Dynamic;
    if (Seen.Given.Call.DynamicBytes != 0 || !Touched.First)
      return;
    const Touch &Access = *Touched.First;
    Finding F = reportAtLaunch(Seen, *this, Access,
                               formatv("launch of {0} gives no dynamic shared "
                                       "memory, but the kernel needs {1}{2}",
                                       Seen.kernelName(),
                                       Access.IsIndexUnknown ? "at least " : "",
                                       countOf(Touched.Bytes, "byte")),
                               "the size is 0");
    const LinkedGlobal &Variable = *Seen.piece(Access).Variable;
    addNote(F, Role::Declaration, Variable.place(),
            formatv("'{0}' gets its size from the launch", Variable.name()));
    // Any block at all needs some memory.
    addDynamicFault(Seen, *this, std::move(F), {Access, Touched.IsFirstSure},
                    Found)
        .RestsOn = Aspect::DynamicSize;
  }
};

} // namespace

std::unique_ptr<Check> makeMissingSize() {
  return std::make_unique<MissingSize>();
}

} // namespace smemlint
