// Each half of the block has a numbered barrier of its own, which orders only that half.
#include <vector>

__global__ void mirrorHalves(const int* in, int* out) {
  __shared__ int tile[128];
  const int t = threadIdx.x;
  tile[t] = in[t];  // expect: cuda-smem-race
  asm volatile("bar.sync %0, %1;" ::"r"(1 + t / 64), "n"(64) : "memory");
  out[t] = tile[t ^ 127] % 64;  // expect: cuda-smem-race
}

int main() {
  const int n = 128;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  mirrorHalves<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 63 - i % 64) return 2;
  return 0;
}
