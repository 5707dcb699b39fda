#include "checks/support/Request.h"

namespace smemlint {

using llvm::formatv;

uint64_t Request::staticLimitBytes() const {
  return Seen.Launch.Kernel->Unit->IR->IsArchSpecific
             ? Seen.Host.Limits->blockBytes()
             : DefaultSharedBytes;
}

bool Request::fitsArchitecture() const {
  return Seen.StaticBytes <= staticLimitBytes() &&
         DynamicBytes <= Seen.Host.Limits->blockBytes() - Seen.StaticBytes;
}

bool Request::lacksOptIn() const {
  return fitsArchitecture() && !Seen.Launch.IsRefusal &&
         Seen.StaticBytes <= DefaultSharedBytes &&
         DynamicBytes > Seen.Given.OptInBytes.value_or(DefaultSharedBytes -
                                                       Seen.StaticBytes);
}

bool Request::optInFails() const {
  const std::optional<AttributeCall> &Call = Seen.Launch.Attempt;
  return Call && Call->Kernel == Seen.Launch.Kernel && Call->SetsSize &&
         !Seen.Launch.AttemptIsLate &&
         Seen.Given.AttemptBytes + Seen.StaticBytes >
             Seen.Host.Limits->blockBytes() &&
         !mayOptInUnseen();
}

std::string Request::withStaticBytes(uint64_t Bytes) const {
  if (!Seen.StaticBytes)
    return countOf(Bytes, "byte");
  return formatv("{0} dynamic plus {1} static bytes", Bytes, Seen.StaticBytes);
}

void Request::noteAttempt(Finding &F) const {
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
                      withStaticBytes(Seen.Given.AttemptBytes));
  else if (Seen.Given.OptInBytes)
    Message = formatv("the limit is set to {0} here",
                      countOf(*Seen.Given.OptInBytes, "byte"));
  else
    Message = "this opt-in is not reached for that size";
  addNote(F, Role::OptIn, Call.Where.place(), std::move(Message));
  Seen.noteCalls(F, Call.Where, Role::OtherCall);
}

Fault &Request::report(const Check &By, const std::string &Rest,
                       CheckResults &Found) const {
  Finding F = Seen.start(
      By, Seen.Launch.Where.place(),
      formatv("{0} {1} asks for {2} of shared memory{3}",
              Seen.Launch.IsRefusal ? "opt-in for" : "launch of",
              Seen.kernelName(), withStaticBytes(DynamicBytes), Rest));
  noteAttempt(F);
  addNote(F, Role::Size, Seen.Launch.Size, "the size is given here");
  Seen.noteLaunchContext(F);
  Fault &Added = Found.add(By, std::move(F), 0);
  Added.RestsOn = Aspect::Admission;
  return Added;
}

} // namespace smemlint
