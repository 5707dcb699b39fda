// The carveout and the cache preference are hints; neither raises the limit.
#include <vector>

#define BINS 16384

__global__ void histogram(const int *keys, int *counts, int n) {
  extern __shared__ int bins[];
  for (int b = threadIdx.x; b < BINS; b += blockDim.x) bins[b] = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) atomicAdd(&bins[keys[i] & (BINS - 1)], 1);
  __syncthreads();
  for (int b = threadIdx.x; b < BINS; b += blockDim.x) counts[b] = bins[b];
}

int main() {
  const int n = 2 * BINS;
  std::vector<int> hostKeys(n);
  for (int i = 0; i < n; ++i) hostKeys[i] = i;
  int* keys;
  cudaMalloc(&keys, n * sizeof(int));
  cudaMemcpy(keys, hostKeys.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, BINS * sizeof(int));
  cudaFuncSetCacheConfig(histogram, cudaFuncCachePreferShared);
  cudaFuncSetAttribute(histogram, cudaFuncAttributePreferredSharedMemoryCarveout, 100);
  cudaFuncSetAttribute(histogram, cudaFuncAttributeMaxDynamicSharedMemorySize, BINS * sizeof(int));
  histogram<<<1, 1024, BINS * sizeof(int)>>>(keys, out, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(BINS);
  if (cudaMemcpy(got.data(), out, BINS * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < BINS; ++i)
    if (got[i] != 2) return 2;
  return 0;
}
