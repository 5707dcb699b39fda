#include "tests/property/Replay.h"
#include "llvm/ADT/STLExtras.h"
#include <random>

namespace smemlint::property {

std::string replay(const Alarm &Found, const Kernel &K, CompiledKernel Code,
                   const CompiledHost &Caller, Oracle &Cpu, unsigned Trials) {
  if (Found.Entry != Caller.Name)
    return "a witness that does not start at the entry";
  std::mt19937_64 Random(K.Seed);
  auto Input = [&](const char *Name) -> int {
    auto Given = Found.Inputs.find(Name);
    return Given == Found.Inputs.end() ? 1 + Random() % 400 : Given->second;
  };
  for (unsigned Trial = 0; Trial < Trials; ++Trial) {
    int Rows = Input("rows"), Cols = Input("cols"), Mode = Input("mode");
    Caller.Log->Size = 0;
    Caller.Entry(nullptr, nullptr, Rows, Cols, Mode);
    llvm::ArrayRef<Launch> Made(Caller.Log->Launches, Caller.Log->Size);
    const Launch *Named = llvm::find_if(
        Made, [&](const Launch &One) { return Found.names(One); });
    if (Named == Made.end())
      return "a witness whose launch the host does not make";
    Kernel Launched = {.Blocks = Named->Blocks,
                       .Width = Named->Width,
                       .Height = Named->Height,
                       .DynamicBytes = Named->Bytes,
                       .Count = Named->Count};
    if (Found.isConfirmedBy(Cpu.run(Launched, Code, Trial)))
      return "";
  }
  return "a witness that does not show its " + Found.Check;
}

} // namespace smemlint::property
