// The device side of a trace. Its PTX is spliced into the user's.

#include "runtime-verify/runner/Event.h"

using namespace smemlint::runner;

extern "C" {

__device__ TraceState smemlintTrace;
extern __shared__ __align__(16) unsigned char smemlintDynamic[];

static __device__ __forceinline__ unsigned threadNumber() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

/// Static variables lie just below the dynamic memory.
static __device__ __forceinline__ unsigned sharedStart() {
  return __cvta_generic_to_shared(smemlintDynamic) -
         (smemlintTrace.StaticBytes + 15) / 16 * 16;
}

static __device__ __forceinline__ unsigned sharedEnd() {
  unsigned DynamicBytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(DynamicBytes));
  return DynamicBytes ? __cvta_generic_to_shared(smemlintDynamic) + DynamicBytes
                      : sharedStart() + smemlintTrace.StaticBytes;
}

/// \p Pointer is generic; an access outside shared memory is not recorded.
__device__ __noinline__ void smemlintRecord(unsigned What, unsigned Roles,
                                            unsigned Line, unsigned SizeBytes,
                                            const unsigned char *Pointer,
                                            uint64_t Value) {
  bool IsAccess = EventKind(What) <= EventKind::Atomic;
  if (IsAccess && !__isShared(Pointer))
    return;
  if (smemlintTrace.Count >= smemlintTrace.Capacity) {
    // Only a poisoned run has a use for the kernel's output.
    if (!smemlintTrace.IsPoisoned)
      asm volatile("exit;");
    return;
  }
  if (IsAccess && EventKind(What) != EventKind::Write && smemlintTrace.IsPoisoned) {
    const volatile unsigned char *Bytes = Pointer;
    for (unsigned I = 0; I < SizeBytes && I < sizeof(Value); ++I)
      Value |= uint64_t(Bytes[I]) << 8 * I;
  }
  uint32_t Address = Pointer ? __cvta_generic_to_shared(Pointer) : 0;
  unsigned Slot = atomicAdd(&smemlintTrace.Count, 1);
  if (Slot < smemlintTrace.Capacity)
    reinterpret_cast<Event *>(smemlintTrace.EventsAddress)[Slot] = {
        EventKind(What), uint8_t(Roles), uint16_t(threadNumber()), Line, Address,
        SizeBytes,    Value};
  // The access itself would end the kernel, and the trace would be lost.
  if (IsAccess && (Address % SizeBytes || Address >= sharedEnd())) {
    smemlintTrace.StoppedThread = 1;
    asm volatile("exit;");
  }
}

__device__ __noinline__ void smemlintPoison() {
  for (unsigned At = sharedStart() + threadNumber(); At < sharedEnd();
       At += blockDim.x * blockDim.y * blockDim.z)
    asm volatile("st.shared.u8 [%0], %1;" ::"r"(At), "r"(smemlintTrace.Poison)
                 : "memory");
  __syncthreads();
}

__global__ void smemlintDigest(const uint32_t *Words, uint64_t Count) {
  unsigned long long Sum = 0;
  for (uint64_t I = blockIdx.x * blockDim.x + threadIdx.x; I < Count;
       I += gridDim.x * blockDim.x)
    Sum += Words[I] * (2 * I + 1);
  atomicAdd(&smemlintTrace.Digest, Sum);
}

} // extern "C"
