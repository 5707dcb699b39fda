// The request is halved until the opt-in succeeds, so the first sizes never reach a launch.
#include <vector>

__global__ void fillCache(int* out, int capacity) {
  extern __shared__ int cache[];
  for (int i = threadIdx.x; i < capacity; i += blockDim.x) cache[i] = 4;
  __syncthreads();
  out[threadIdx.x] = cache[capacity - 1 - threadIdx.x];
}

int main() {
  const int n = 128;
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  int bytes = 512 * 1024;
  while (cudaFuncSetAttribute(fillCache, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)) {
    cudaGetLastError();
    bytes /= 2;
    if (bytes < 1024) return 1;
  }
  fillCache<<<1, n, bytes>>>(out, bytes / sizeof(int));
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 4) return 2;
  return 0;
}
