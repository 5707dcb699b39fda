// What nvcc declares before the first line of a CUDA file.

#pragma once

#include <__clang_cuda_runtime_wrapper.h>

#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// These are templates so that a project's own function is preferred, and is not
// a redefinition.
#define SMEMLINT_EXTREMES(Result, A, B)                                        \
  template <class = void> __host__ Result min(A a, B b) {                      \
    return (Result)a < (Result)b ? (Result)a : (Result)b;                      \
  }                                                                            \
  template <class = void> __host__ Result max(A a, B b) {                      \
    return (Result)a < (Result)b ? (Result)b : (Result)a;                      \
  }
#define SMEMLINT_MIXED_EXTREMES(Narrow, Wide)                                  \
  SMEMLINT_EXTREMES(Narrow, Narrow, Narrow)                                    \
  SMEMLINT_EXTREMES(Wide, Wide, Wide)                                          \
  SMEMLINT_EXTREMES(Wide, Narrow, Wide)                                        \
  SMEMLINT_EXTREMES(Wide, Wide, Narrow)
SMEMLINT_MIXED_EXTREMES(int, unsigned)
SMEMLINT_MIXED_EXTREMES(long, unsigned long)
SMEMLINT_MIXED_EXTREMES(long long, unsigned long long)
SMEMLINT_MIXED_EXTREMES(float, double)
#undef SMEMLINT_MIXED_EXTREMES
#undef SMEMLINT_EXTREMES
