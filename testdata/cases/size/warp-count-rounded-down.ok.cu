// One slot per warp, for a block whose last warp is partial.
#include <vector>

__global__ void countPositive(const int* in, int* out) {
  extern __shared__ int votes[];
  const int warp = threadIdx.x >> 5, warps = (blockDim.x + 31) >> 5;
  const int live = min(32, (int)blockDim.x - warp * 32);
  const unsigned mask = live == 32 ? 0xffffffffu : (1u << live) - 1;
  const unsigned ballot = __ballot_sync(mask, in[threadIdx.x] > 0);
  if ((threadIdx.x & 31) == 0) votes[warp] = __popc(ballot);
  __syncthreads();
  if (threadIdx.x == 0) {
    int total = 0;
    for (int w = 0; w < warps; ++w) total += votes[w];
    *out = total;
  }
}

int main() {
  const int n = 176;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i % 2;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, sizeof(int));
  const int warps = (n + 31) / 32;
  countPositive<<<1, n, warps * sizeof(int)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  int got;
  if (cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost)) return 1;
  return got == n / 2 ? 0 : 2;
}
