// What device code can use without an include. The maths library and most
// intrinsics are Clang's own, exactly as with a toolkit.

#pragma once

// These must be declared before the C++ library's versions.
#include <__clang_cuda_math_forward_declares.h>

// The C++ library leaves out __float128 when it sees this.
#define __CUDACC__

#include <climits>
#include <cmath>
#include <cstdlib>
#include <cuda.h>
#include <cuda_runtime.h>
#include <stdlib.h>
#include <string.h>

#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>

#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>

#define SMEMLINT_COORDINATES(Name)                                             \
  __device__ inline __cuda_builtin_##Name##_t::operator dim3() const {         \
    return {x, y, z};                                                          \
  }                                                                            \
  __device__ inline __cuda_builtin_##Name##_t::operator uint3() const {        \
    return {x, y, z};                                                          \
  }
SMEMLINT_COORDINATES(threadIdx)
SMEMLINT_COORDINATES(blockIdx)
SMEMLINT_COORDINATES(blockDim)
SMEMLINT_COORDINATES(gridDim)
#undef SMEMLINT_COORDINATES

extern "C" {
// Clang turns <<<...>>> into calls of these.
unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
__device__ void *cudaGetParameterBuffer(size_t, size_t);
__device__ cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned,
                                        cudaStream_t);

__device__ void __assert_fail(const char *, const char *, unsigned,
                              const char *);
__device__ void free(void *) __attribute__((nothrow));
__device__ void *malloc(size_t) __attribute__((nothrow));
__device__ int printf(const char *, ...);
}

#define SMEMLINT_ATOMIC(Name, T, ...)                                          \
  __device__ T Name(T *, __VA_ARGS__);                                         \
  __device__ T Name##_block(T *, __VA_ARGS__);                                 \
  __device__ T Name##_system(T *, __VA_ARGS__);
#define SMEMLINT_INTEGER_ATOMIC(Name)                                          \
  SMEMLINT_ATOMIC(Name, int, int)                                              \
  SMEMLINT_ATOMIC(Name, unsigned, unsigned)                                    \
  SMEMLINT_ATOMIC(Name, long long, long long)                                  \
  SMEMLINT_ATOMIC(Name, unsigned long long, unsigned long long)
SMEMLINT_INTEGER_ATOMIC(atomicAdd)
SMEMLINT_INTEGER_ATOMIC(atomicAnd)
SMEMLINT_INTEGER_ATOMIC(atomicExch)
SMEMLINT_INTEGER_ATOMIC(atomicMax)
SMEMLINT_INTEGER_ATOMIC(atomicMin)
SMEMLINT_INTEGER_ATOMIC(atomicOr)
SMEMLINT_INTEGER_ATOMIC(atomicSub)
SMEMLINT_INTEGER_ATOMIC(atomicXor)
SMEMLINT_ATOMIC(atomicAdd, float, float)
SMEMLINT_ATOMIC(atomicAdd, double, double)
SMEMLINT_ATOMIC(atomicExch, float, float)
SMEMLINT_ATOMIC(atomicDec, unsigned, unsigned)
SMEMLINT_ATOMIC(atomicInc, unsigned, unsigned)
SMEMLINT_ATOMIC(atomicCAS, int, int, int)
SMEMLINT_ATOMIC(atomicCAS, unsigned, unsigned, unsigned)
SMEMLINT_ATOMIC(atomicCAS, unsigned short, unsigned short, unsigned short)
SMEMLINT_ATOMIC(atomicCAS, unsigned long long, unsigned long long,
                unsigned long long)
#undef SMEMLINT_INTEGER_ATOMIC
#undef SMEMLINT_ATOMIC

#define SMEMLINT_EXTREMES(Result, A, B)                                        \
  __device__ Result min(A, B);                                                 \
  __device__ Result max(A, B);
#include <smemlint/extremes.h>

__device__ float rsqrt(float);
__device__ void sincos(float, float *, float *);
__device__ int __dp4a(int, int, int);
__device__ unsigned __dp4a(unsigned, unsigned, unsigned);
__device__ unsigned __isConstant(const void *);
__device__ unsigned __isGlobal(const void *);
__device__ unsigned __isLocal(const void *);
__device__ unsigned __isShared(const void *);
__device__ size_t __cvta_generic_to_global(const void *);
__device__ size_t __cvta_generic_to_shared(const void *);
__device__ void *__cvta_shared_to_generic(size_t);
__device__ void cudaGridDependencySynchronize();
__device__ void cudaTriggerProgrammaticLaunchCompletion();

template <class T> __device__ T tex1D(cudaTextureObject_t, float);
template <class T> __device__ T tex1Dfetch(cudaTextureObject_t, int);
template <class T> __device__ T tex2D(cudaTextureObject_t, float, float);
template <class T>
__device__ T tex2DLayered(cudaTextureObject_t, float, float, int);
template <class T> __device__ T tex3D(cudaTextureObject_t, float, float, float);
template <class T>
__device__ void surf2Dread(T *, cudaSurfaceObject_t, int, int,
                           cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);
template <class T>
__device__ void surf2Dwrite(T, cudaSurfaceObject_t, int, int,
                            cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);

#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>
#include <__clang_cuda_intrinsics.h>
