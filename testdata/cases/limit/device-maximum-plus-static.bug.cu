// A launcher asks for all that the device offers, for a kernel that also has a static array.
#include <vector>

__global__ void fillCache(int* out, int capacity) {
  __shared__ int last[256];
  extern __shared__ int cache[];
  for (int i = threadIdx.x; i < capacity; i += blockDim.x) cache[i] = 9;
  __syncthreads();
  last[threadIdx.x] = cache[capacity - 1 - threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = last[255 - threadIdx.x];
}

int main() {
  const int n = 256;
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  int bytes = 0;
  cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  cudaFuncSetAttribute(fillCache, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);  // expect: cuda-smem-over-limit
  fillCache<<<1, n, bytes>>>(out, bytes / sizeof(int));  // expect: cuda-smem-over-limit
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 9) return 2;
  return 0;
}
