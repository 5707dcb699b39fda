// Threads write neighbouring bytes, and different fields of one struct, with no barrier between.
#include <vector>

struct Pair { short low, high; };

__global__ void interleave(int* out) {
  __shared__ unsigned char flags[128];
  __shared__ Pair pairs[64];
  const int t = threadIdx.x;
  flags[t % 32 * 4 + t / 32] = 1;
  (t < 64 ? pairs[t].low : pairs[t - 64].high) = t;
  __syncthreads();
  const Pair p = pairs[t / 2];
  out[t] = p.high - p.low + flags[t];
}

int main() {
  const int n = 128;
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  interleave<<<1, n>>>(out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 65) return 2;
  return 0;
}
