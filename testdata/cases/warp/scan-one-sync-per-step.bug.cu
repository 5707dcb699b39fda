// A warp scan reads a neighbour and updates its own slot in each step.
#include <vector>

static __device__ int warp_scan(volatile int *s, int lane, int value) {
  s[lane] = value;
  for (int d = 1; d < 32; d <<= 1) {
    __syncwarp();
    if (lane >= d) value += s[lane - d];  // expect: cuda-implicit-warp-sync
    s[lane] = value;  // expect: cuda-implicit-warp-sync
  }
  return value;
}

__global__ void scan_warps(const int *in, int *out) {
  __shared__ int s[128];
  out[threadIdx.x] = warp_scan(s + (threadIdx.x & ~31), threadIdx.x & 31, in[threadIdx.x]);
}

int main() {
  const int n = 128;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 1;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  scan_warps<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != i % 32 + 1) return 2;
  return 0;
}
