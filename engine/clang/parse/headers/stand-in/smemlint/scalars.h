// PyTorch's scalar types, and what its kernels use on them.

#pragma once

#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <iosfwd>
#include <limits>
#include <tuple>
#include <type_traits>

#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_1(Threads) __launch_bounds__(Threads)
#define C10_LAUNCH_BOUNDS_2(Threads, Blocks) __launch_bounds__(Threads, Blocks)
#define C10_HOST __host__
#define C10_ALWAYS_INLINE inline
#define C10_LAUNCH_BOUNDS_0 __launch_bounds__(256, 4)
#define C10_LIKELY(Condition) (Condition)
#define C10_UNLIKELY(Condition) (Condition)
#define C10_RESTRICT __restrict__
#define C10_UNUSED [[maybe_unused]]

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
template <class T>
__device__ unsigned WARP_BALLOT(T predicate, long mask = ~0U) {
  return __ballot_sync(mask, predicate);
}
#endif
#undef SMEMLINT_SHUFFLE

namespace c10 {

template <class Storage> struct alignas(2) __Float16 {
  struct from_bits_t {};
  C10_HOST_DEVICE static constexpr from_bits_t from_bits() { return {}; }
  __Float16() = default;
  C10_HOST_DEVICE constexpr __Float16(unsigned short b, from_bits_t) : x(b) {}
  C10_HOST_DEVICE __Float16(float value) : x(pack(value)) {}
  C10_HOST_DEVICE __Float16(const Storage &value) : __Float16(float(value)) {}
  C10_HOST_DEVICE operator float() const { return unpack(x); }
  C10_HOST_DEVICE explicit operator Storage() const { return unpack(x); }
  C10_HOST_DEVICE __Float16 operator-() const { return -unpack(x); }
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

template <class T> struct alignas(2 * sizeof(T)) complex {
  using value_type = T;
  complex() = default;
  C10_HOST_DEVICE constexpr complex(T re, T im = T()) : real_(re), imag_(im) {}
  template <class U>
  C10_HOST_DEVICE constexpr complex(const complex<U> &z)
      : complex(T(z.real_), T(z.imag_)) {}
  C10_HOST_DEVICE constexpr T real() const { return real_; }
  C10_HOST_DEVICE constexpr T imag() const { return imag_; }
  C10_HOST_DEVICE void real(T re) { real_ = re; }
  C10_HOST_DEVICE void imag(T im) { imag_ = im; }
  C10_HOST_DEVICE complex operator-() const { return {-real_, -imag_}; }
  C10_HOST_DEVICE friend complex operator+(complex a, complex b) {
    return {a.real_ + b.real_, a.imag_ + b.imag_};
  }
  C10_HOST_DEVICE friend complex operator-(complex a, complex b) {
    return a + -b;
  }
  C10_HOST_DEVICE friend complex operator*(complex a, complex b) {
    return {a.real_ * b.real_ - a.imag_ * b.imag_,
            a.real_ * b.imag_ + a.imag_ * b.real_};
  }
  C10_HOST_DEVICE friend complex operator/(complex a, complex b) {
    T norm = b.real_ * b.real_ + b.imag_ * b.imag_;
    return a * complex(b.real_ / norm, -b.imag_ / norm);
  }
  C10_HOST_DEVICE friend bool operator==(complex a, complex b) {
    return a.real_ == b.real_ && a.imag_ == b.imag_;
  }
  C10_HOST_DEVICE friend bool operator!=(complex a, complex b) {
    return !(a == b);
  }
  C10_HOST_DEVICE complex &operator+=(complex z) { return *this = *this + z; }
  C10_HOST_DEVICE complex &operator-=(complex z) { return *this = *this - z; }
  C10_HOST_DEVICE complex &operator*=(complex z) { return *this = *this * z; }
  C10_HOST_DEVICE complex &operator/=(complex z) { return *this = *this / z; }
  T real_, imag_;
};

// With another half or an integer the result is a half, and otherwise a float.
#define SMEMLINT_ARITHMETIC(Op)                                                \
  template <class S>                                                           \
  C10_HOST_DEVICE __Float16<S> operator Op(__Float16<S> a, __Float16<S> b) {   \
    return float(a) Op float(b);                                               \
  }                                                                            \
  template <class S, class I, class = std::enable_if_t<std::is_integral_v<I>>> \
  C10_HOST_DEVICE __Float16<S> operator Op(__Float16<S> a, I b) {              \
    return float(a) Op float(b);                                               \
  }                                                                            \
  template <class S, class I, class = std::enable_if_t<std::is_integral_v<I>>> \
  C10_HOST_DEVICE __Float16<S> operator Op(I a, __Float16<S> b) {              \
    return float(a) Op float(b);                                               \
  }
SMEMLINT_ARITHMETIC(+)
SMEMLINT_ARITHMETIC(-)
SMEMLINT_ARITHMETIC(*)
SMEMLINT_ARITHMETIC(/)
#undef SMEMLINT_ARITHMETIC

template <int Format> struct __Float8 {
  __Float8() = default;
  C10_HOST_DEVICE __Float8(float value) : x(Half::pack(value)) {}
  C10_HOST_DEVICE operator float() const { return Half::unpack(x); }
  unsigned char x;
};
using Float8_e5m2 = __Float8<5>;
using Float8_e4m3fn = __Float8<4>;

// The numbers are PyTorch's own, from which the size of an element follows.
#define SMEMLINT_SCALAR_TYPES(Each)                                            \
  Each(Byte, 0, uint8_t) Each(Char, 1, int8_t) Each(Short, 2, int16_t)         \
  Each(Int, 3, int32_t) Each(Long, 4, int64_t) Each(Half, 5, c10::Half)        \
  Each(Float, 6, float) Each(Double, 7, double)                                \
  Each(ComplexHalf, 8, c10::complex<c10::Half>)                                \
  Each(ComplexFloat, 9, c10::complex<float>)                                   \
  Each(ComplexDouble, 10, c10::complex<double>) Each(Bool, 11, bool)           \
  Each(BFloat16, 15, c10::BFloat16) Each(Float8_e5m2, 23, c10::Float8_e5m2)    \
  Each(Float8_e4m3fn, 24, c10::Float8_e4m3fn) Each(UInt16, 27, uint16_t)       \
  Each(UInt32, 28, uint32_t) Each(UInt64, 29, uint64_t)

#define SMEMLINT_ENUMERATOR(Name, Number, T) Name = Number,
enum class ScalarType : int8_t {
  SMEMLINT_SCALAR_TYPES(SMEMLINT_ENUMERATOR) Undefined = 46,
  NumOptions
};
#undef SMEMLINT_ENUMERATOR

template <class T> struct CppTypeToScalarType;
namespace impl {
template <ScalarType> struct ScalarTypeToCPPType;
template <ScalarType Type>
using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<Type>::type;
} // namespace impl

#define SMEMLINT_SCALAR(Name, Number, T)                                       \
  constexpr ScalarType k##Name = ScalarType::Name;                             \
  template <>                                                                  \
  struct CppTypeToScalarType<T>                                                \
      : std::integral_constant<ScalarType, k##Name> {};                        \
  template <> struct impl::ScalarTypeToCPPType<k##Name> {                      \
    using type = T;                                                            \
  };
SMEMLINT_SCALAR_TYPES(SMEMLINT_SCALAR)
#undef SMEMLINT_SCALAR

constexpr ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort,
                     kInt32 = kInt, kInt64 = kLong, kFloat16 = kHalf,
                     kFloat32 = kFloat, kFloat64 = kDouble, kU8 = kByte,
                     kI8 = kChar, kI32 = kInt, kI64 = kLong, kF16 = kHalf,
                     kF32 = kFloat, kF64 = kDouble;
size_t elementSize(ScalarType);
const char *toString(ScalarType);
bool isFloatingType(ScalarType), isComplexType(ScalarType),
    isIntegralType(ScalarType, bool = false);
ScalarType promoteTypes(ScalarType, ScalarType);
std::ostream &operator<<(std::ostream &, ScalarType);

} // namespace c10

template <class S> struct std::numeric_limits<c10::__Float16<S>> {
  using T = c10::__Float16<S>;
  static constexpr bool is_specialized = true, is_signed = true,
                        is_integer = false, has_infinity = true;
  static constexpr T pick(unsigned short half, unsigned short bfloat) {
    return {std::is_same_v<S, __half> ? half : bfloat, T::from_bits()};
  }
  static constexpr T min() { return pick(0x0400, 0x0080); }
  static constexpr T max() { return pick(0x7bff, 0x7f7f); }
  static constexpr T lowest() { return pick(0xfbff, 0xff7f); }
  static constexpr T epsilon() { return pick(0x1400, 0x3c00); }
  static constexpr T infinity() { return pick(0x7c00, 0x7f80); }
  static constexpr T quiet_NaN() { return pick(0x7e00, 0x7fc0); }
};

namespace at {

using namespace c10;

template <class T>
using opmath_type =
    std::conditional_t<sizeof(T) <= 2 && !std::is_integral_v<T>, float, T>;
template <class T, bool IsCuda>
using acc_type =
    std::conditional_t<std::is_integral_v<T>, int64_t, opmath_type<T>>;

template <class T> constexpr T ceil_div(T a, T b) { return (a + b - 1) / b; }
template <class T> constexpr T round_up(T a, T b) { return ceil_div(a, b) * b; }

template <class T, bool IsCuda> struct AccumulateType {
  using type = acc_type<T, IsCuda>;
};
template <class T> struct OpMathType {
  using type = opmath_type<T>;
};
ScalarType toAccumulateType(ScalarType, bool), toOpMathType(ScalarType);

template <class T> struct numeric_limits {
  using Limits = std::numeric_limits<T>;
  static constexpr T lowest() { return Limits::lowest(); }
  static constexpr T max() { return Limits::max(); }
  static constexpr T lower_bound() { return Limits::lowest(); }
  static constexpr T upper_bound() { return Limits::max(); }
};

struct PhiloxCudaState {
  PhiloxCudaState() = default;
  PhiloxCudaState(uint64_t seed, uint64_t offset);
  union Payload {
    uint64_t val;
    int64_t *ptr;
  };
  Payload seed_, offset_;
  uint32_t offset_intragraph_;
  bool captured_;
};

namespace cuda::philox {
C10_HOST_DEVICE inline std::tuple<uint64_t, uint64_t>
unpack(PhiloxCudaState state) {
  return {state.seed_.val, state.offset_.val};
}
} // namespace cuda::philox

} // namespace at

#ifdef __CUDACC__
#define SMEMLINT_ATOMIC(Name, Builtin)                                         \
  template <class T> __device__ T Builtin##_any(T *, T);                       \
  template <class T, class V> __device__ T Name(T *p, V v) {                   \
    return Builtin##_any(p, T(v));                                             \
  }
SMEMLINT_ATOMIC(gpuAtomicAdd, atomicAdd)
SMEMLINT_ATOMIC(gpuAtomicAddNoReturn, atomicAdd)
SMEMLINT_ATOMIC(gpuAtomicMax, atomicMax)
SMEMLINT_ATOMIC(gpuAtomicMin, atomicMin)
#undef SMEMLINT_ATOMIC
__device__ c10::Half atomicAdd(c10::Half *, c10::Half);
__device__ c10::BFloat16 atomicAdd(c10::BFloat16 *, c10::BFloat16);
#endif
