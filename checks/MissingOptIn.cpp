// cuda-smem-missing-opt-in: the request fits the GPU, but not the kernel's
// limit.

#include "checks/support/Request.h"

namespace smemlint {
namespace {

using llvm::formatv;

class MissingOptIn final : public Check {
public:
  MissingOptIn()
      : Check("cuda-smem-missing-opt-in",
              "A launch needs a larger limit than cudaFuncSetAttribute has set",
              Severity::Error, FaultKind::Limit,
              GpuEvidence::RefusedWithoutOptIn, FixKind::OptIn,
              {{FaultKind::Limit, YieldsTo::AtPlaceIfDefinite}}) {}

  void checkLaunch(const Evidence &Seen, CheckResults &Found) const override {
    Request Asked(Seen);
    if (!Asked.lacksOptIn() || Asked.optInFails())
      return;
    Place Where = Seen.Launch.Where.place();
    bool IsOptInLost =
        Seen.Host.Terms.dependsOnLostValue(Seen.Launch.OptInPlusOne);
    if (IsOptInLost || Asked.mayOptInUnseen())
      Found.Assumed.add(Assumption::LostOptIn, Where);
    if (Asked.mayOptInUnseen())
      return;
    std::string But =
        Seen.Given.OptInBytes
            ? formatv(", but cudaFuncSetAttribute allows it only {0}",
                      *Seen.Given.OptInBytes)
                  .str()
            : formatv(
                  ", but has only {0} without an earlier cudaFuncSetAttribute",
                  DefaultSharedBytes)
                  .str();
    Fault &Added = Asked.report(*this, But, Found);
    if (IsOptInLost)
      Added.Doubts.add(Assumption::LostOptIn, Where);
  }
};

} // namespace

std::unique_ptr<Check> makeMissingOptIn() {
  return std::make_unique<MissingOptIn>();
}

} // namespace smemlint
