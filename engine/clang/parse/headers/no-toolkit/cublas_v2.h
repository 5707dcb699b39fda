// The commonest names of cuBLAS. Arguments do not matter to the analysis.

#pragma once

#include <cuda_runtime.h>
#ifdef __cplusplus
#include <cuda_bf16.h>
#endif

#define CUBLAS_API_H_

typedef struct cublasContext *cublasHandle_t;
typedef enum {
  CUBLAS_STATUS_SUCCESS,
  CUBLAS_STATUS_NOT_INITIALIZED,
  CUBLAS_STATUS_ALLOC_FAILED,
  CUBLAS_STATUS_INVALID_VALUE,
  CUBLAS_STATUS_ARCH_MISMATCH,
  CUBLAS_STATUS_MAPPING_ERROR,
  CUBLAS_STATUS_EXECUTION_FAILED,
  CUBLAS_STATUS_INTERNAL_ERROR,
  CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR
} cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH
} cublasMath_t;
typedef enum {
  CUBLAS_COMPUTE_16F,
  CUBLAS_COMPUTE_32F,
  CUBLAS_COMPUTE_32F_FAST_TF32,
  CUBLAS_COMPUTE_64F
} cublasComputeType_t;
typedef enum {
  CUBLAS_GEMM_DEFAULT,
  CUBLAS_GEMM_DEFAULT_TENSOR_OP
} cublasGemmAlgo_t;

const char *cublasGetStatusString(cublasStatus_t);
cublasStatus_t cublasCreate(cublasHandle_t *);
cublasStatus_t cublasDestroy(cublasHandle_t);
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t);
cublasStatus_t cublasSetStream(cublasHandle_t, cudaStream_t);
cublasStatus_t cublasDgemm(cublasHandle_t, ...);
cublasStatus_t cublasGemmBatchedEx(cublasHandle_t, ...);
cublasStatus_t cublasGemmEx(cublasHandle_t, ...);
cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t, ...);
cublasStatus_t cublasHgemm(cublasHandle_t, ...);
cublasStatus_t cublasSaxpy(cublasHandle_t, ...);
cublasStatus_t cublasSdot(cublasHandle_t, ...);
cublasStatus_t cublasSgemm(cublasHandle_t, ...);
cublasStatus_t cublasSgemmStridedBatched(cublasHandle_t, ...);
cublasStatus_t cublasSgemv(cublasHandle_t, ...);
