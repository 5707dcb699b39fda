#pragma once

#include <cuda_bf16.h>

typedef unsigned char __nv_fp8_storage_t;

#define SMEMLINT_FP8(T)                                                        \
  struct T {                                                                   \
    T() = default;                                                             \
    SMEMLINT_ANYWHERE explicit T(float value) : __x(__half_bits(value)) {}     \
    SMEMLINT_ANYWHERE explicit operator float() const {                        \
      return __half_value(__x);                                                \
    }                                                                          \
    __nv_fp8_storage_t __x;                                                    \
  };
SMEMLINT_FP8(__nv_fp8_e4m3)
SMEMLINT_FP8(__nv_fp8_e5m2)
#undef SMEMLINT_FP8
