// What a PyTorch extension uses around its kernels: checks, dispatch, streams
// and bindings.

#pragma once

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <smemlint/tensor.h>

namespace c10::cuda {

struct CUDAStream {
  cudaStream_t stream() const;
  operator cudaStream_t() const;
};
CUDAStream getCurrentCUDAStream(DeviceIndex = -1);
CUDAStream getDefaultCUDAStream(DeviceIndex = -1);
DeviceIndex current_device();

struct CUDAGuard {
  template <class T> CUDAGuard(const T &) {}
};
using OptionalCUDAGuard = CUDAGuard;

} // namespace c10::cuda

namespace at::cuda {

using namespace c10::cuda;

inline cudaDeviceProp *getDeviceProperties(int device) {
  static cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, device);
  return &properties;
}
inline cudaDeviceProp *getCurrentDeviceProperties() {
  return getDeviceProperties(0);
}
constexpr int warp_size() { return 32; }
template <class T> constexpr T ATenCeilDiv(T a, T b) { return ceil_div(a, b); }

} // namespace at::cuda

#ifdef __CUDACC__
template <class T, class V> __device__ T gpuAtomicAdd(T *p, V v) {
  return atomicAdd_any(p, T(v));
}
__device__ c10::Half atomicAdd(c10::Half *, c10::Half);
__device__ c10::BFloat16 atomicAdd(c10::BFloat16 *, c10::BFloat16);
#endif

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
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_ERROR(...) ::abort()
#define TORCH_WARN(...) ((void)0)
#define CUDA_KERNEL_ASSERT assert
#define C10_CUDA_CHECK(Call) TORCH_CHECK((Call) == cudaSuccess)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())

namespace c10::impl {
template <ScalarType> struct ScalarTypeToCPPType;
#define SMEMLINT_SCALAR(Name, T)                                               \
  template <> struct ScalarTypeToCPPType<ScalarType::Name> {                   \
    using type = T;                                                            \
  };
SMEMLINT_SCALAR(Byte, uint8_t)
SMEMLINT_SCALAR(Char, int8_t)
SMEMLINT_SCALAR(Short, int16_t)
SMEMLINT_SCALAR(Int, int32_t)
SMEMLINT_SCALAR(Long, int64_t)
SMEMLINT_SCALAR(Half, Half)
SMEMLINT_SCALAR(Float, float)
SMEMLINT_SCALAR(Double, double)
SMEMLINT_SCALAR(Bool, bool)
SMEMLINT_SCALAR(BFloat16, BFloat16)
#undef SMEMLINT_SCALAR
template <ScalarType Type>
using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<Type>::type;
} // namespace c10::impl

// clang-format off
#define AT_DISPATCH_SWITCH(Type, Name, ...)                                    \
  [&] {                                                                        \
    switch (static_cast<::c10::ScalarType>(Type)) {                            \
      __VA_ARGS__                                                              \
    default:                                                                   \
      ::abort();                                                               \
    }                                                                          \
  }()
#define AT_DISPATCH_CASE(Type, ...)                                            \
  case Type: {                                                                 \
    using scalar_t = ::c10::impl::ScalarTypeToCPPType<Type>::type;             \
    return __VA_ARGS__();                                                      \
  }
#define AT_DISPATCH_CASE_FLOATING_TYPES(...)                                   \
  AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__)                                \
  AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                   \
  AT_DISPATCH_CASE(::c10::kByte, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(::c10::kChar, __VA_ARGS__)                                  \
  AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__)                                 \
  AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__)                                   \
  AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...)                                        \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__)                                 \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)

#define SMEMLINT_DISPATCH(Set, Type, Name, ...)                                \
  AT_DISPATCH_SWITCH(Type, Name, AT_DISPATCH_CASE_##Set##_TYPES(__VA_ARGS__))
#define SMEMLINT_DISPATCH1(Set, A, Type, Name, ...)                            \
  AT_DISPATCH_SWITCH(Type, Name, AT_DISPATCH_CASE_##Set##_TYPES(__VA_ARGS__)   \
                     AT_DISPATCH_CASE(A, __VA_ARGS__))
#define SMEMLINT_DISPATCH2(Set, A, B, Type, Name, ...)                         \
  AT_DISPATCH_SWITCH(Type, Name, AT_DISPATCH_CASE_##Set##_TYPES(__VA_ARGS__)   \
                     AT_DISPATCH_CASE(A, __VA_ARGS__)                          \
                     AT_DISPATCH_CASE(B, __VA_ARGS__))
// clang-format on

#define AT_DISPATCH_ALL_TYPES(...) SMEMLINT_DISPATCH(ALL, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) SMEMLINT_DISPATCH1(ALL, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) SMEMLINT_DISPATCH2(ALL, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) SMEMLINT_DISPATCH(INTEGRAL, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES(...) SMEMLINT_DISPATCH(FLOATING, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...)                                    \
  SMEMLINT_DISPATCH1(FLOATING, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...)                                   \
  SMEMLINT_DISPATCH2(FLOATING, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...)                               \
  SMEMLINT_DISPATCH1(FLOATING, ::c10::kHalf, __VA_ARGS__)

// A binding only says that Python may call a function with any arguments, which
// is assumed of every function that has no caller.
namespace pybind11 {

struct arg {
  arg(const char *);
  template <class T> arg operator=(T &&);
};

struct module_ {
  template <class... T> module_ &def(T &&...);
  template <class... T> module_ &impl(T &&...);
  const char *&doc();
};
using module = module_;

} // namespace pybind11

namespace py = pybind11;

#define PYBIND11_MODULE(Name, Module) SMEMLINT_BINDINGS(__COUNTER__, Module)
#define TORCH_LIBRARY PYBIND11_MODULE
#define TORCH_LIBRARY_FRAGMENT PYBIND11_MODULE
#define TORCH_LIBRARY_IMPL(Name, Key, Module) PYBIND11_MODULE(Name, Module)
#define TORCH_FN(...) __VA_ARGS__
#define TORCH_SELECTIVE_NAME(Name) Name
#define SMEMLINT_BINDINGS(Number, Module)                                      \
  SMEMLINT_NUMBERED_BINDINGS(Number, Module)
#define SMEMLINT_NUMBERED_BINDINGS(Number, Module)                             \
  static void __bindings_##Number(::pybind11::module_ &Module)
