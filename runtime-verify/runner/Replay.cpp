#include "runtime-verify/runner/Replay.h"
#include "runtime-verify/runner/Buffers.h"
#include "runtime-verify/runner/Text.h"
#include "runtime-verify/runner/Trace.h"
#include <algorithm>
#include <climits>
#include <iostream>

namespace smemlint::runner {
namespace {

constexpr uint32_t MostEvents = 1 << 21;

template <typename... Parts> void say(const Parts &...Each) {
  std::cout << concat("replay: ", Each..., '\n') << std::flush;
}

class Replayer {
public:
  Replayer(const Variant &Program, const Binary &Code) : Program(Program) {
    void *Context = nullptr;
    Gpu.call("cuDevicePrimaryCtxRetain", &Context, Gpu.device());
    Gpu.call("cuCtxSetCurrent", Context);
    Gpu.call("cuModuleLoad", &Module, Code.Cubin.c_str());
    Gpu.call("cuModuleGetFunction", &Kernel, Module, Code.Kernel.c_str());
    DynamicBytes = Program.DynamicBytes + Code.ExtraBytes;
  }

  void run(Fault Kind, Method How, Fill Data) {
    Buffers Memory(Gpu, Program.Parameters, Data);
    if (stopped("failed"))
      return;
    if (How == Method::Plain)
      return runWholeGrid(Memory);
    // The limit is another finding's matter, and must not hide this one.
    if (DynamicBytes)
      optIn(DynamicBytes);
    if (How != Method::Sanitizer)
      return trace(Kind, Memory);
    if (runBlock(Memory))
      say("finished");
  }

private:
  bool stopped(const char *Key) {
    if (!Gpu.failed())
      return false;
    say(Key, ' ', Gpu.takeError());
    return true;
  }

  bool optIn(uint64_t Bytes) {
    return Gpu.call("cuFuncSetAttribute", Kernel,
                    KernelAttribute::MostDynamicBytes,
                    int(std::min<uint64_t>(Bytes, INT_MAX)));
  }

  bool launch(void *Function, Shape Grid, Shape Block, uint64_t Bytes,
              void **Arguments) {
    return Gpu.call("cuLaunchKernel", Function, Grid[0], Grid[1], Grid[2],
                    Block[0], Block[1], Block[2],
                    unsigned(std::min<uint64_t>(Bytes, UINT_MAX)), nullptr,
                    Arguments, nullptr);
  }

  bool wait() {
    Gpu.call("cuCtxSynchronize");
    return !stopped("crashed");
  }

  bool runBlock(Buffers &Memory) {
    launch(Kernel, {1, 1, 1}, Program.Block, DynamicBytes, Memory.arguments());
    return !stopped("refused") && wait();
  }

  void runWholeGrid(Buffers &Memory) {
    auto Launch = [&] {
      return launch(Kernel, Program.Grid, Program.Block, DynamicBytes,
                    Memory.arguments());
    };
    if (Program.OptInBytes >= 0 && !optIn(Program.OptInBytes))
      say("opt-in-refused ", Program.OptInBytes, ' ', Gpu.takeError());
    say("static-bytes ", Gpu.get(Kernel, KernelAttribute::StaticBytes));
    say("allowed-bytes ", Gpu.get(Kernel, KernelAttribute::MostDynamicBytes));
    say("card-bytes ", Gpu.get(DeviceAttribute::OptInBytes));
    if (Launch()) {
      if (wait())
        say("finished");
      return;
    }
    stopped("refused");
    // Many mistakes get the same error. This tells whether it was the size.
    if (!optIn(DynamicBytes))
      return say("opt-in-refused ", DynamicBytes, ' ', Gpu.takeError());
    if (Launch())
      return say("accepted-after-opt-in");
    // And this, whether it was the shape.
    Gpu.takeError();
    if (launch(Kernel, {1, 1, 1}, {1, 1, 1}, DynamicBytes, Memory.arguments()))
      say("accepted-as-one-thread");
  }

  uint64_t digest(const Buffers &Memory, uint64_t StateAddress) {
    void *Summing = nullptr;
    Gpu.call("cuModuleGetFunction", &Summing, Module, "smemlintDigest");
    for (const auto &Buffer : Memory.starts()) {
      uint64_t Start = Buffer.second,
               Words = Memory.sizeBytes() / sizeof(uint32_t);
      std::array<void *, 2> Arguments = {&Start, &Words};
      launch(Summing, {256, 1, 1}, {256, 1, 1}, 0, Arguments.data());
    }
    TraceState State = {};
    Gpu.call("cuMemcpyDtoH_v2", &State, StateAddress, sizeof(State));
    return State.Digest;
  }

  std::optional<Trace> record(Buffers &Memory, TraceState State) {
    uint64_t Address = 0;
    Gpu.call("cuModuleGetGlobal_v2", &Address, nullptr, Module,
             "smemlintTrace");
    Gpu.call("cuMemcpyHtoD_v2", Address, &State, sizeof(State));
    Memory.refill();
    if (stopped("failed") || !runBlock(Memory))
      return std::nullopt;
    Gpu.call("cuMemcpyDtoH_v2", &State, Address, sizeof(State));
    Trace Seen = {std::vector<Event>(std::min(State.Count, MostEvents)),
                  State.Count >= MostEvents, uint8_t(State.Poison),
                  State.IsPoisoned ? digest(Memory, Address) : 0,
                  State.StoppedThread != 0};
    if (!Seen.Events.empty())
      Gpu.call("cuMemcpyDtoH_v2", Seen.Events.data(), State.EventsAddress,
               Seen.Events.size() * sizeof(Event));
    if (stopped("failed"))
      return std::nullopt;
    return Seen;
  }

  void trace(Fault Kind, Buffers &Memory) {
    TraceState State = {Gpu.allocate(MostEvents * sizeof(Event)), MostEvents};
    State.IsPoisoned = Kind == Fault::Unwritten;
    State.StaticBytes = Gpu.get(Kernel, KernelAttribute::StaticBytes);
    std::vector<Trace> Seen;
    for (size_t I = 0; I < (State.IsPoisoned ? Poisons.size() : 1); ++I) {
      State.Poison = Poisons[I];
      std::optional<Trace> Launch = record(Memory, State);
      if (!Launch)
        return;
      Seen.push_back(std::move(*Launch));
    }
    say("events ", Seen.front().Events.size());
    if (std::string Text = findFault(Kind, Seen); !Text.empty())
      say("fault ", Text);
    else if (Seen.front().StoppedThread)
      say("failed an access was misaligned or outside shared memory");
    else if (!reachesLines(Kind, Seen.front()))
      say("unreached");
    else if (Seen.front().Digest != Seen.back().Digest)
      say("failed the output differs between equal launches");
    if (Seen.front().IsCutShort)
      say("cut-short");
    say("finished");
  }

  const Variant &Program;
  Driver Gpu;
  void *Module = nullptr, *Kernel = nullptr;
  uint64_t DynamicBytes = 0;
};

} // namespace

void replay(Fault Kind, const Variant &Program, const Binary &Code, Method How,
            Fill Data) {
  Replayer(Program, Code).run(Kind, How, Data);
}

} // namespace smemlint::runner
