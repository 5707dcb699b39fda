#include "runtime-verify/runner/VariantBuilder.h"
#include "runtime-verify/runner/Instrument.h"
#include "runtime-verify/runner/Subprocess.h"
#include "runtime-verify/runner/Text.h"
#include <algorithm>

namespace smemlint::runner {
namespace {

constexpr unsigned CompileSeconds = 900;
/// The oldest that both CUDA 12 and CUDA 13 compile for.
constexpr unsigned OldestCommonArch = 75;

/// The most registers that let a block of this shape launch. Each quarter of a
/// multiprocessor has its own 16 Ki, and hands them out 8 a thread.
unsigned registerLimit(Shape Block) {
  uint64_t Threads = uint64_t(Block[0]) * Block[1] * Block[2];
  uint64_t WarpsPerQuarter = std::clamp<uint64_t>((Threads + 127) / 128, 1, 8);
  return std::min<uint64_t>(512 / WarpsPerQuarter / 8 * 8, 255);
}

CommandResult compileToPtx(const RunContext &Context,
                           std::vector<std::string> Arguments,
                           const std::string &Folder, const std::string &Name,
                           PtxModule &Module) {
  std::string Path = concat(Context.Scratch, '/', Name, ".ptx");
  Arguments.insert(Arguments.begin(), {Context.Nvcc, "-ptx", "-w", "-o", Path});
  CommandResult End = execute(std::move(Arguments), Folder, CompileSeconds);
  if (End.succeeded())
    Module = readPtx(loadText(Path).value_or(""));
  return End;
}

} // namespace

CommandResult buildProbes(RunContext &Context) {
  return compileToPtx(
      Context,
      {concat("-arch=sm_", std::min(Context.Arch, OldestCommonArch)),
       "-std=c++17", "-rdc=true", "-I.", "runtime-verify/runner/Probe.cu"},
      Context.Bundle, "probes", Context.Probes);
}

const VariantBuilder::Translation &VariantBuilder::translate(bool IsDebug) {
  auto [It, IsNew] = Translations.try_emplace(IsDebug);
  if (!IsNew)
    return It->second;
  // PTX for an older card runs on a newer one, and keeps the analysed branches.
  unsigned Arch =
      std::min(std::max(TheCase.SourceArch, OldestCommonArch), Context.Arch);
  std::vector<std::string> Arguments = TheCase.Flags;
  Arguments.insert(Arguments.end(),
                   {concat("-arch=sm_", Arch), IsDebug ? "-G" : "-lineinfo",
                    "--expt-relaxed-constexpr", "--extended-lambda",
                    std::string(ReproducerFile)});
  It->second.End =
      compileToPtx(Context, std::move(Arguments),
                   concat(Context.Bundle, '/', Program.Folder),
                   Prefix + (IsDebug ? "-debug" : ""), It->second.Module);
  return It->second;
}

Build VariantBuilder::assemble(Method How) {
  auto [End, Module] = translate(How == Method::DebugTrace);
  if (!End.succeeded())
    return {End};
  std::string Name = concat(Prefix, '-', nameOf(How));
  Binary Code = {Name + ".cubin", findKernel(Module, Program.Symbol)};
  if (Code.Kernel.empty())
    return {{1, false,
             concat("error: no single kernel in the compiled file matches '",
                    TheCase.Kernel, "'")}};

  std::vector<std::string> Command = {Context.Nvcc,
                                      "-cubin",
                                      "-lineinfo",
                                      "-w",
                                      concat("-arch=sm_", Context.Arch),
                                      "-o",
                                      Code.Cubin,
                                      Name + ".ptx"};
  std::string Entries = Code.Kernel;
  if (How != Method::Plain) {
    pinBlock(Module, Program);
    Command.push_back(concat("-maxrregcount=", registerLimit(Program.Block)));
  }
  if (How == Method::Trace || How == Method::DebugTrace) {
    Code.ExtraBytes =
        instrument(Module, Context.Probes, TheCase, Program, Code.Kernel);
    Entries += ",smemlintDigest";
  }
  Command.push_back("--entries=" + Entries);
  std::string Path = concat(Context.Scratch, '/', Name, ".ptx");
  if (!saveText(Path, print(Module)))
    return {{1, false, concat("error: cannot write '", Path, "'")}};
  return {execute(std::move(Command), Context.Scratch, CompileSeconds), Code};
}

const Build &VariantBuilder::build(Method How) {
  auto [It, IsNew] = Builds.try_emplace(How);
  if (IsNew)
    It->second = assemble(How);
  return It->second;
}

} // namespace smemlint::runner
