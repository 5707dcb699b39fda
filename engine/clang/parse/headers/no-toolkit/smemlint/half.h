// SMEMLINT_HALF_TYPES declares a 16-bit floating-point type T, its pair T2 and
// their functions. N is the type's name within the names of conversions.

#pragma once

#include <vector_types.h>

// clang-format off
#define SMEMLINT_HALF_OPERATORS(T)                                             \
  SMEMLINT_ANYWHERE T operator+(const T &, const T &),                         \
      operator-(const T &, const T &), operator*(const T &, const T &),        \
      operator/(const T &, const T &), operator-(const T &);                   \
  SMEMLINT_ANYWHERE bool operator==(const T &, const T &),                     \
      operator!=(const T &, const T &), operator<(const T &, const T &),       \
      operator>(const T &, const T &), operator<=(const T &, const T &),       \
      operator>=(const T &, const T &);                                        \
  SMEMLINT_ANYWHERE inline T &operator+=(T &a, const T &b) { return a = a + b; } \
  SMEMLINT_ANYWHERE inline T &operator-=(T &a, const T &b) { return a = a - b; } \
  SMEMLINT_ANYWHERE inline T &operator*=(T &a, const T &b) { return a = a * b; } \
  SMEMLINT_ANYWHERE inline T &operator/=(T &a, const T &b) { return a = a / b; } \
  __device__ T atomicAdd(T *, T), __ldg(const T *),                            \
      __shfl_sync(unsigned, T, int, int = 32),                                 \
      __shfl_up_sync(unsigned, T, unsigned, int = 32),                         \
      __shfl_down_sync(unsigned, T, unsigned, int = 32),                       \
      __shfl_xor_sync(unsigned, T, int, int = 32);

#define SMEMLINT_HALF_TYPES(T, T2, N, N2)                                      \
  struct T##_raw { unsigned short x; };                                        \
  SMEMLINT_ANYWHERE unsigned short __##N##_bits(float);                        \
  SMEMLINT_ANYWHERE float __##N##_value(unsigned short);                       \
  struct T {                                                                   \
    T() = default;                                                             \
    SMEMLINT_ANYWHERE T(T##_raw raw) : __x(raw.x) {}                           \
    template <class V, class = char[__is_arithmetic(V) ? 1 : -1]>              \
    SMEMLINT_ANYWHERE T(V v) : __x(__##N##_bits(v)) {}                         \
    SMEMLINT_ANYWHERE operator float() const { return __##N##_value(__x); }    \
    SMEMLINT_ANYWHERE operator T##_raw() const { return {__x}; }               \
    unsigned short __x;                                                        \
  };                                                                           \
  struct __align__(4) T2 {                                                     \
    T2() = default;                                                            \
    SMEMLINT_ANYWHERE T2(const T &x, const T &y) : x(x), y(y) {}               \
    T x, y;                                                                    \
  };                                                                           \
  SMEMLINT_HALF_OPERATORS(T)                                                   \
  SMEMLINT_HALF_OPERATORS(T2)                                                  \
  SMEMLINT_ANYWHERE T __float2##N(float), __float2##N##_rn(float),             \
      __float2##N##_rz(float), __float2##N##_rd(float),                        \
      __float2##N##_ru(float), __double2##N(double), __int2##N##_rn(int),      \
      __uint2##N##_rn(unsigned), __short_as_##N(short),                        \
      __ushort_as_##N(unsigned short), __low2##N(T2), __high2##N(T2),          \
      __habs(T), __hneg(T), __hadd(T, T), __hsub(T, T), __hmul(T, T),          \
      __hdiv(T, T), __hmax(T, T), __hmin(T, T), __hfma(T, T, T), hexp(T),      \
      hlog(T), hrcp(T), hsqrt(T), hrsqrt(T), hsin(T), hcos(T);                 \
  SMEMLINT_ANYWHERE T2 make_##N2(T, T), __halves2##N2(T, T), __##N##2##N2(T),  \
      __float2##N2##_rn(float), __floats2##N2##_rn(float, float),              \
      __float22##N2##_rn(float2), __low2##N2(T2), __high2##N2(T2),             \
      __lows2##N2(T2, T2), __highs2##N2(T2, T2), __lowhigh2highlow(T2),        \
      __habs2(T2), __hneg2(T2), __hadd2(T2, T2), __hsub2(T2, T2),              \
      __hmul2(T2, T2), __h2div(T2, T2), __hmax2(T2, T2), __hmin2(T2, T2),      \
      __hfma2(T2, T2, T2), h2exp(T2), h2log(T2), h2rcp(T2), h2sqrt(T2);        \
  SMEMLINT_ANYWHERE float __##N##2float(T), __low2float(T2), __high2float(T2); \
  SMEMLINT_ANYWHERE float2 __##N2##2float2(T2);                                \
  SMEMLINT_ANYWHERE int __##N##2int_rn(T), __##N##2int_rz(T), __hisinf(T);     \
  SMEMLINT_ANYWHERE short __##N##_as_short(T);                                 \
  SMEMLINT_ANYWHERE unsigned short __##N##_as_ushort(T);                       \
  SMEMLINT_ANYWHERE unsigned __hgt2_mask(T2, T2);                              \
  SMEMLINT_ANYWHERE bool __heq(T, T), __hne(T, T), __hlt(T, T), __hle(T, T),   \
      __hgt(T, T), __hge(T, T), __hisnan(T);
// clang-format on
