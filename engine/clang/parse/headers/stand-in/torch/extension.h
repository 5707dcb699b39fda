// What a PyTorch extension uses around its kernels: checks, streams, guards and
// random generators, and the parts that have files of their own.

#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <map>
#include <mutex>
#include <numeric>
#include <smemlint/bindings.h>
#include <smemlint/dispatch.h>
#include <sstream>
#include <stdexcept>

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 9
#define TORCH_API

struct cublasContext;

namespace c10 {

// It changes the device, the stream or the mode of autograd for a scope.
struct __Guard {
  __Guard() = default;
  template <class T> __Guard(const T &) {}
  void set_index(DeviceIndex), set_device(Device), reset_device(Device);
};
using DeviceGuard = __Guard;
using OptionalDeviceGuard = __Guard;
using AutoGradMode = __Guard;
using InferenceMode = __Guard;
using NoGradGuard = __Guard;

struct GradMode {
  static bool is_enabled();
};

struct DataPtr {
  void *get() const;
};
struct Allocator {
  DataPtr allocate(size_t);
};

namespace cuda {

struct CUDAStream {
  cudaStream_t stream() const;
  operator cudaStream_t() const;
  DeviceIndex device_index() const;
  void synchronize() const;
};
CUDAStream getCurrentCUDAStream(DeviceIndex = -1),
    getDefaultCUDAStream(DeviceIndex = -1),
    getStreamFromPool(bool = false, DeviceIndex = -1),
    getStreamFromExternal(cudaStream_t, DeviceIndex);
void setCurrentCUDAStream(CUDAStream), set_device(DeviceIndex),
    device_synchronize();
DeviceIndex current_device(), device_count();

using CUDAGuard = __Guard;
using OptionalCUDAGuard = __Guard;
using CUDAStreamGuard = __Guard;

namespace CUDACachingAllocator {
Allocator *get();
void *raw_alloc(size_t), raw_delete(void *);
} // namespace CUDACachingAllocator

} // namespace cuda
} // namespace c10

namespace at {

struct CUDAGeneratorImpl {
  PhiloxCudaState philox_cuda_state(uint64_t);
  std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t);
  std::mutex mutex_;
};
struct Generator {
  template <class T> T *get() const;
  std::mutex &mutex() const;
};
template <class T> T *check_generator(const optional<Generator> &);
template <class T>
T *get_generator_or_default(const optional<Generator> &, const Generator &);

namespace cuda {

using namespace c10::cuda;

cudaDeviceProp *getDeviceProperties(int), *getCurrentDeviceProperties();
void synchronize(int64_t = -1);
cublasContext *getCurrentCUDABlasHandle();
constexpr int warp_size() { return 32; }
template <class T> constexpr T ATenCeilDiv(T a, T b) { return ceil_div(a, b); }

namespace detail {
const Generator &getDefaultCUDAGenerator(DeviceIndex = -1);
bool canUse32BitIndexMath(const Tensor &, int64_t = INT32_MAX);
} // namespace detail

} // namespace cuda
} // namespace at

#define TORCH_CHECK(Condition, ...)                                            \
  if (!(Condition)) {                                                          \
    ::abort();                                                                 \
  }
#define TORCH_CHECK_EQ(A, B) TORCH_CHECK((A) == (B))
#define TORCH_CHECK_NE(A, B) TORCH_CHECK((A) != (B))
#define TORCH_CHECK_LE(A, B) TORCH_CHECK((A) <= (B))
#define TORCH_CHECK_LT(A, B) TORCH_CHECK((A) < (B))
#define TORCH_CHECK_GE(A, B) TORCH_CHECK((A) >= (B))
#define TORCH_CHECK_GT(A, B) TORCH_CHECK((A) > (B))
#define TORCH_CHECK_ARG TORCH_CHECK
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_ERROR(...) ::abort()
#define TORCH_WARN(...) ((void)0)
#define TORCH_WARN_ONCE TORCH_WARN
#define C10_THROW_ERROR(...) ::abort()
#define CUDA_KERNEL_ASSERT assert
#define C10_CUDA_CHECK(Call) TORCH_CHECK((Call) == cudaSuccess)
#define C10_CUDA_CHECK_WARN(Call) ((void)(Call))
#define TORCH_CUDABLAS_CHECK(Call) TORCH_CHECK((Call) == 0)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
