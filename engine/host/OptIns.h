// What the CUDA runtime remembers and answers: each kernel's opt-in, the last
// error, and the properties of the device.

#ifndef SMEMLINT_ENGINE_HOST_OPTINS_H
#define SMEMLINT_ENGINE_HOST_OPTINS_H

#include "engine/host/HostMachine.h"

namespace smemlint {

class OptIns : HostPart {
public:
  OptIns(HostMachine &Host, Exploration &Result)
      : HostPart(Host), Result(Result) {}

  // Ops.def describes these operations.
  Term setAttribute(const ir::Node &N);
  Term refuses(const ir::Node &N);
  Term property(const ir::Node &N);
  /// StaticBytes or AllowedBytes.
  Term kernelBytes(const ir::Node &N);

  /// One more than the bytes that \p Kernel is opted in to; 0 if it is not.
  Term optInPlusOne(const LinkedFunction &Kernel);
  /// Those on any path so far.
  llvm::ArrayRef<AttributeCall> calls() const { return AttributeCalls; }
  /// Unknowns that stand for the occupancy API's refusing a size.
  const std::vector<Term> &sizeTests() const { return SizeTests; }

  // A refused opt-in of a fixed size is a fault if the program stops for it,
  // and is then recorded among the launches. It is none if the program falls
  // back:
  //   if (cudaFuncSetAttribute(big, ..., bytes) != cudaSuccess)
  //     small<<<grid, block>>>();
  void noteLaunch() { PendingRefusal.reset(); }
  void noteExit();
  void finish();

private:
  struct Refusal {
    HostLaunch Record;
    Term Fails;
    HostPath Where;
  };

  Term allowedBytes(const LinkedFunction &Kernel);
  Term lastError(ir::Type Ty);
  void setLastError(Term Status);
  void pendRefusal(const AttributeCall &Call, Term OptInPlusOne, Term Fails);
  void recordRefusal();

  Exploration &Result;
  std::vector<AttributeCall> AttributeCalls;
  std::vector<Term> SizeTests;
  /// The latest opt-in, if it may fail and nothing has been launched since.
  std::optional<Refusal> PendingRefusal;
};

} // namespace smemlint

#endif
