// The same bytes are filled through one typed view and read through another on purpose.
#include <vector>

__global__ void packBytes(unsigned* out) {
  extern __shared__ uint4 pool[];
  unsigned char* bytes = reinterpret_cast<unsigned char*>(pool);
  unsigned* words = reinterpret_cast<unsigned*>(pool);
  words[threadIdx.x] = 0;
  __syncthreads();
  bytes[4 * threadIdx.x + 1] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = words[blockDim.x - 1 - threadIdx.x];
}

int main() {
  const int n = 64;
  unsigned* out;
  cudaMalloc(&out, n * sizeof(unsigned));
  packBytes<<<1, n, 4 * n>>>(out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<unsigned> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(unsigned), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (n - 1u - i) << 8) return 2;
  return 0;
}
