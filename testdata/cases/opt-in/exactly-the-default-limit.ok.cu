// Static and dynamic bytes add up to exactly 48 KiB, which needs no opt-in.
#include <vector>

__global__ void sumEnds(int* out) {
  __shared__ int fixed[4096];
  extern __shared__ int extra[];
  for (int i = threadIdx.x; i < 4096; i += blockDim.x) fixed[i] = 1;
  for (int i = threadIdx.x; i < 8192; i += blockDim.x) extra[i] = 2;
  __syncthreads();
  out[threadIdx.x] = fixed[4095 - threadIdx.x] + extra[8191 - threadIdx.x];
}

int main() {
  const int n = 256;
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  sumEnds<<<1, n, 32 * 1024>>>(out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 3) return 2;
  return 0;
}
