// The built-in vector types, with the sizes and alignments of CUDA's ABI.

#pragma once

#include <smemlint/attributes.h>

// clang-format off
#define SMEMLINT_VECTORS(Name, T)                                              \
  typedef struct Name##1 { T x; } Name##1;                                     \
  typedef struct __align__(2 * sizeof(T)) Name##2 { T x, y; } Name##2;         \
  typedef struct Name##3 { T x, y, z; } Name##3;                               \
  typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) Name##4 {       \
    T x, y, z, w;                                                              \
  } Name##4;                                                                   \
  static inline SMEMLINT_ANYWHERE Name##1 make_##Name##1(T x) {                \
    Name##1 v = {x}; return v;                                                 \
  }                                                                            \
  static inline SMEMLINT_ANYWHERE Name##2 make_##Name##2(T x, T y) {           \
    Name##2 v = {x, y}; return v;                                              \
  }                                                                            \
  static inline SMEMLINT_ANYWHERE Name##3 make_##Name##3(T x, T y, T z) {      \
    Name##3 v = {x, y, z}; return v;                                           \
  }                                                                            \
  static inline SMEMLINT_ANYWHERE Name##4 make_##Name##4(T x, T y, T z, T w) { \
    Name##4 v = {x, y, z, w}; return v;                                        \
  }
// clang-format on
SMEMLINT_VECTORS(char, signed char)
SMEMLINT_VECTORS(uchar, unsigned char)
SMEMLINT_VECTORS(short, short)
SMEMLINT_VECTORS(ushort, unsigned short)
SMEMLINT_VECTORS(int, int)
SMEMLINT_VECTORS(uint, unsigned)
SMEMLINT_VECTORS(long, long)
SMEMLINT_VECTORS(ulong, unsigned long)
SMEMLINT_VECTORS(longlong, long long)
SMEMLINT_VECTORS(ulonglong, unsigned long long)
SMEMLINT_VECTORS(float, float)
SMEMLINT_VECTORS(double, double)
#undef SMEMLINT_VECTORS

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
