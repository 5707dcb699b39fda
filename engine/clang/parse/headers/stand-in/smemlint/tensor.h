// PyTorch's tensors and scalar types. A tensor's queries are const and have no
// body, so each is an unknown input that is the same whenever it is asked.

#pragma once

#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_runtime.h>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_1(Threads) __launch_bounds__(Threads)
#define C10_LAUNCH_BOUNDS_2(Threads, Blocks) __launch_bounds__(Threads, Blocks)

#define SMEMLINT_SHUFFLE(Name, Builtin)                                        \
  template <class T>                                                           \
  __device__ T Name(T value, long lane, int width = 32, unsigned mask = ~0U) { \
    return Builtin(mask, +value, lane, width);                                 \
  }
// With `long` here, a project's own copy of these is the better match.
#ifdef __CUDACC__
SMEMLINT_SHUFFLE(WARP_SHFL, __shfl_sync)
SMEMLINT_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync)
SMEMLINT_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync)
SMEMLINT_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync)
#endif
#undef SMEMLINT_SHUFFLE

namespace c10 {

template <class Storage> struct alignas(2) __Float16 {
  __Float16() = default;
  C10_HOST_DEVICE __Float16(float value) : x(pack(value)) {}
  C10_HOST_DEVICE __Float16(const Storage &value) : __Float16(float(value)) {}
  C10_HOST_DEVICE operator float() const { return unpack(x); }
  C10_HOST_DEVICE explicit operator Storage() const { return unpack(x); }
  C10_HOST_DEVICE __Float16 &operator+=(float v) { return *this = *this + v; }
  C10_HOST_DEVICE __Float16 &operator-=(float v) { return *this = *this - v; }
  C10_HOST_DEVICE __Float16 &operator*=(float v) { return *this = *this * v; }
  C10_HOST_DEVICE __Float16 &operator/=(float v) { return *this = *this / v; }
  C10_HOST_DEVICE static unsigned short pack(float);
  C10_HOST_DEVICE static float unpack(unsigned short);
  unsigned short x;
};
using Half = __Float16<__half>;
using BFloat16 = __Float16<__nv_bfloat16>;

enum class ScalarType : int8_t {
  Byte,
  Char,
  Short,
  Int,
  Long,
  Half,
  Float,
  Double,
  Bool = 11,
  BFloat16 = 15
};
constexpr ScalarType kByte = ScalarType::Byte, kUInt8 = kByte,
                     kChar = ScalarType::Char, kInt8 = kChar,
                     kShort = ScalarType::Short, kInt16 = kShort,
                     kInt = ScalarType::Int, kInt32 = kInt,
                     kLong = ScalarType::Long, kInt64 = kLong,
                     kHalf = ScalarType::Half, kFloat16 = kHalf,
                     kFloat = ScalarType::Float, kFloat32 = kFloat,
                     kDouble = ScalarType::Double, kFloat64 = kDouble,
                     kBool = ScalarType::Bool, kBFloat16 = ScalarType::BFloat16;
size_t elementSize(ScalarType);
const char *toString(ScalarType);

enum class DeviceType : int8_t { CPU, CUDA };
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
using DeviceIndex = int8_t;

struct Device {
  Device(DeviceType, DeviceIndex = -1);
  DeviceType type() const;
  DeviceIndex index() const;
  bool is_cuda() const;
  bool is_cpu() const;
  bool operator==(const Device &) const;
  bool operator!=(const Device &) const;
};

struct TensorOptions {
  TensorOptions();
  template <class T> TensorOptions(const T &);
  TensorOptions dtype(ScalarType) const;
  template <class... T> TensorOptions device(const T &...) const;
  TensorOptions requires_grad(bool) const;
};
TensorOptions dtype(ScalarType);
TensorOptions device(Device);

struct Scalar {
  Scalar(double = 0);
  template <class T> T to() const;
  double toDouble() const;
  float toFloat() const;
};

template <class T> struct ArrayRef {
  ArrayRef();
  ArrayRef(T);
  ArrayRef(std::initializer_list<T>);
  ArrayRef(const std::vector<T> &);
  T operator[](size_t) const;
  T back() const;
  size_t size() const;
  const T *begin() const;
  const T *end() const;
  std::vector<T> vec() const;
  bool operator==(ArrayRef) const;
};
using IntArrayRef = ArrayRef<int64_t>;

using std::nullopt;
using std::optional;

} // namespace c10

namespace at {

using namespace c10;

template <class T> struct DefaultPtrTraits {
  using PtrType = T *;
};
template <class T> struct RestrictPtrTraits {
  using PtrType = T *__restrict__;
};

template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
struct GenericPackedTensorAccessor {
  C10_HOST_DEVICE Index size(Index i) const { return sizes_[i]; }
  C10_HOST_DEVICE Index stride(Index i) const { return strides_[i]; }
  C10_HOST_DEVICE T *data() const { return data_; }
  C10_HOST_DEVICE decltype(auto) operator[](Index i) const {
    if constexpr (N == 1) {
      return data_[strides_[0] * i];
    } else {
      GenericPackedTensorAccessor<T, N - 1, Traits, Index> row{data_ +
                                                               strides_[0] * i};
      for (size_t d = 1; d < N; ++d) {
        row.sizes_[d - 1] = sizes_[d];
        row.strides_[d - 1] = strides_[d];
      }
      return row;
    }
  }
  T *data_;
  Index sizes_[N], strides_[N];
};
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using PackedTensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t>
using TensorAccessor = GenericPackedTensorAccessor<T, N, Traits, Index>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 =
    GenericPackedTensorAccessor<T, N, Traits, int32_t>;
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, N, Traits>;

struct DeprecatedTypeProperties {
  bool is_cuda() const;
  ScalarType scalarType() const;
  operator ScalarType() const;
};

class Tensor {
public:
  int64_t size(int64_t) const;
  int64_t stride(int64_t) const;
  int64_t dim() const, ndimension() const, numel() const, element_size() const,
      get_device() const;
  size_t itemsize() const, nbytes() const;
  IntArrayRef sizes() const, strides() const;
  bool defined() const, is_contiguous() const, is_cpu() const, is_cuda() const,
      requires_grad() const;
  ScalarType scalar_type() const, dtype() const;
  DeprecatedTypeProperties type() const;
  Device device() const;
  TensorOptions options() const;

  void *data_ptr() const;
  void *mutable_data_ptr() const;
  const void *const_data_ptr() const;
  template <class T> T *data_ptr() const;
  template <class T> T *data() const;
  template <class T> T *mutable_data_ptr() const;
  template <class T> const T *const_data_ptr() const;
  template <class T> T item() const;
  template <class T, size_t N> TensorAccessor<T, N> accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t>
  PackedTensorAccessor<T, N, Traits, Index> packed_accessor() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor32<T, N, Traits> packed_accessor32() const;
  template <class T, size_t N, template <class> class Traits = DefaultPtrTraits>
  PackedTensorAccessor64<T, N, Traits> packed_accessor64() const;

  Tensor contiguous() const { return *this; }
  Tensor clone() const, cpu() const, cuda() const, detach() const, t() const,
      zero_() const;
  Tensor expand(IntArrayRef) const, permute(IntArrayRef) const,
      reshape(IntArrayRef) const, resize_(IntArrayRef) const,
      view(IntArrayRef) const;
  Tensor sum(IntArrayRef = {}, bool = false) const,
      mean(IntArrayRef = {}, bool = false) const;
  Tensor flatten(int64_t = 0, int64_t = -1) const,
      select(int64_t, int64_t) const, squeeze(int64_t = 0) const,
      transpose(int64_t, int64_t) const, unsqueeze(int64_t) const,
      narrow(int64_t, int64_t, int64_t) const, operator[](int64_t) const;
  Tensor copy_(const Tensor &, bool = false) const,
      view_as(const Tensor &) const, fill_(Scalar) const,
      to(TensorOptions) const;
  Tensor new_empty(IntArrayRef, TensorOptions = {}) const,
      new_zeros(IntArrayRef, TensorOptions = {}) const;

private:
  void *impl_;
};
using TensorBase = Tensor;

Tensor empty(IntArrayRef, TensorOptions = {}),
    ones(IntArrayRef, TensorOptions = {}),
    zeros(IntArrayRef, TensorOptions = {}),
    rand(IntArrayRef, TensorOptions = {}),
    randn(IntArrayRef, TensorOptions = {}),
    full(IntArrayRef, Scalar, TensorOptions = {});
Tensor empty_like(const Tensor &, TensorOptions = {}),
    ones_like(const Tensor &, TensorOptions = {}),
    zeros_like(const Tensor &, TensorOptions = {}),
    full_like(const Tensor &, Scalar, TensorOptions = {});
Tensor matmul(const Tensor &, const Tensor &),
operator+(const Tensor &, const Tensor &),
operator-(const Tensor &, const Tensor &),
operator*(const Tensor &, const Tensor &),
operator/(const Tensor &, const Tensor &);
Tensor add(const Tensor &, const Tensor &), mul(const Tensor &, const Tensor &),
    transpose(const Tensor &, int64_t, int64_t);
Device device_of(const Tensor &);

template <class T>
using opmath_type =
    std::conditional_t<sizeof(T) == 2 && !std::is_integral_v<T>, float, T>;
template <class T, bool IsCuda>
using acc_type =
    std::conditional_t<std::is_integral_v<T>, int64_t, opmath_type<T>>;

template <class T> constexpr T ceil_div(T a, T b) { return (a + b - 1) / b; }

} // namespace at

namespace torch {
using namespace at;
using Dtype = ScalarType;
} // namespace torch
