// The driver API's version, handles and launch.

#pragma once

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12040

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUfunc_st *CUfunction;
typedef struct CUmod_st *CUmodule;
typedef struct CUstream_st *CUstream;
typedef enum cudaError_enum { CUDA_SUCCESS } CUresult;

#ifdef __cplusplus
extern "C" {
#endif

CUresult cuGetErrorString(CUresult, const char **);
CUresult cuLaunchKernel(CUfunction, unsigned, unsigned, unsigned, unsigned,
                        unsigned, unsigned, unsigned, CUstream, void **,
                        void **);

#ifdef __cplusplus
}
#endif
