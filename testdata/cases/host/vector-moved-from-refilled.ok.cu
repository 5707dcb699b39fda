// A vector is moved from and then filled again.
// PARTIAL: comes from code that was not followed
#include <vector>
#include <utility>
#include <cstdio>
#include <cstdlib>
__global__ void flip(float* d) {
  extern __shared__ float s[];
  s[threadIdx.x] = d[threadIdx.x];
  __syncthreads();
  d[threadIdx.x] = s[blockDim.x - 1 - threadIdx.x];
}
static void go(int threads, size_t bytes) {
  float* d;
  cudaMalloc(&d, 1024 * sizeof(float));
  cudaMemset(d, 0, 1024 * sizeof(float));
  flip<<<1, threads, bytes>>>(d);
  cudaDeviceSynchronize();
  cudaFree(d);
}
int main() {
  std::vector<int> cur;
  std::vector<std::vector<int>> batches;
  for (int b = 0; b < 2; ++b) {
    for (int i = 0; i < 32; ++i) cur.push_back(i);
    go(cur.size(), 32 * 4);
    batches.push_back(std::move(cur));
  }
}
