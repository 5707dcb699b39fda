#include "reverse.h"

__global__ void reverseKernel(const int* in, int* out, int length) {
  extern __shared__ int row[];
  for (int i = threadIdx.x; i < length; i += blockDim.x) row[i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < length; i += blockDim.x) out[i] = row[length - 1 - i];
}

void allowLongRows(int longest) {
  const int bytes = longest * sizeof(int);
  cudaFuncSetAttribute(reverseKernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
}
