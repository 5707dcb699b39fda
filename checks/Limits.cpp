// cuda-smem-over-limit and cuda-smem-missing-opt-in.

#include "checks/Rules.h"

namespace smemlint {

using llvm::formatv;

/// "65536 bytes", or "49152 dynamic plus 1024 static bytes".
static std::string requestOf(uint64_t DynamicBytes, uint64_t StaticBytes) {
  if (!StaticBytes)
    return countOf(DynamicBytes, "byte");
  return formatv("{0} dynamic plus {1} static bytes", DynamicBytes,
                 StaticBytes);
}

static void noteAttempt(const Evidence &Seen, Finding &F) {
  if (!Seen.Launch.Attempt || Seen.Launch.IsRefusal)
    return;
  const AttributeCall &Call = *Seen.Launch.Attempt;
  std::string Message;
  if (Call.Kernel != Seen.Launch.Kernel)
    Message = formatv(
        "this call is for '{0}'; each kernel and instantiation needs its own",
        Call.Kernel->name());
  else if (!Call.SetsSize)
    Message = "this call sets an attribute other than "
              "cudaFuncAttributeMaxDynamicSharedMemorySize";
  else if (Seen.Launch.AttemptIsLate)
    Message = "the opt-in comes only after the launch";
  else if (Seen.Given.AttemptBytes + Seen.StaticBytes >
           Seen.Host.Limits->blockBytes())
    Message = formatv("this call fails: {0} is more than there is",
                      requestOf(Seen.Given.AttemptBytes, Seen.StaticBytes));
  else if (Seen.Given.OptInBytes)
    Message = formatv("the limit is set to {0} here",
                      countOf(*Seen.Given.OptInBytes, "byte"));
  else
    Message = "this opt-in is not reached for that size";
  addNote(F, Role::OptIn, Call.Where.place(), std::move(Message));
  Seen.noteCalls(F, Call.Where, Role::OtherCall);
}

static void report(const Evidence &Seen, Check Id, std::string Message,
                   bool IsSure, Candidates &Found) {
  Finding F = Seen.start(Id, Seen.Launch.Where.place(), std::move(Message));
  noteAttempt(Seen, F);
  addNote(F, Role::Size, Seen.Launch.Size, "the size is given here");
  Seen.noteLaunchContext(F);
  Found.push_back({std::move(F), LimitKey, IsSure});
}

void checkLimits(const Evidence &Seen, Candidates &Found) {
  const HostLaunch &Launch = Seen.Launch;
  uint64_t Dynamic = Seen.Given.Call.DynamicBytes.value_or(0),
           Static = Seen.StaticBytes;
  uint64_t Most = Seen.Host.Limits->blockBytes();
  if (Static > DefaultSharedBytes) {
    Finding F = Seen.start(
        Check::OverLimit, Launch.Kernel->place(),
        formatv("{0} declares {1} bytes of static shared memory, but no "
                "architecture "
                "allows more than {2}; only dynamic memory can be larger",
                Seen.kernelName(), Static, DefaultSharedBytes));
    for (const SharedLayout::Slot &Slot : Launch.Kernel->sharedLayout().Slots)
      addNote(F, Role::Declaration, Slot.Variable->place(),
              formatv("'{0}' takes {1}", Slot.Variable->name(),
                      countOf(Slot.Variable->IR->SizeBytes, "byte")));
    Seen.noteLaunch(F);
    Found.push_back({std::move(F), LimitKey, true});
    return;
  }

  std::string Allows =
      Seen.Host.Arch
          ? formatv("sm_{0} allows at most {1}", Seen.Host.Arch, Most).str()
          : formatv("no architecture allows more than {0}", Most).str();
  std::string Asks = formatv("{0} {1} asks for {2} of shared memory",
                             Launch.IsRefusal ? "opt-in for" : "launch of",
                             Seen.kernelName(), requestOf(Dynamic, Static));
  if (Dynamic > Most - Static)
    return report(Seen, Check::OverLimit, Asks + ", but " + Allows, true,
                  Found);

  uint64_t Allowed =
      Seen.Given.OptInBytes.value_or(DefaultSharedBytes - Static);
  if (Launch.IsRefusal || Dynamic <= Allowed || Launch.MayOptInElsewhere)
    return;
  const std::optional<AttributeCall> &Attempt = Launch.Attempt;
  if (Attempt && Attempt->Kernel == Launch.Kernel && Attempt->SetsSize &&
      !Launch.AttemptIsLate && Seen.Given.AttemptBytes + Static > Most) {
    report(Seen, Check::OverLimit,
           formatv("{0}, and its opt-in to {1} fails: {2}", Asks,
                   requestOf(Seen.Given.AttemptBytes, Static), Allows),
           true, Found);
    // A replay must make the same attempt, to see it fail.
    Found.back().Report.Evidence.OptInBytes = Seen.Given.AttemptBytes;
    return;
  }
  bool RestsOnLostValue =
      llvm::any_of(Seen.Host.Terms.inputsOf(Launch.OptInPlusOne),
                   [&](Term T) { return Seen.Host.Terms.inputOf(T).IsLost; });
  report(
      Seen, Check::MissingOptIn,
      Seen.Given.OptInBytes
          ? formatv("{0}, but cudaFuncSetAttribute allows it only {1}", Asks,
                    Allowed)
                .str()
          : formatv(
                "{0}, but has only {1} without an earlier cudaFuncSetAttribute",
                Asks, DefaultSharedBytes)
                .str(),
      !RestsOnLostValue, Found);
}

} // namespace smemlint
