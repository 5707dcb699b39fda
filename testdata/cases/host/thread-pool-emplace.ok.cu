// Threads made in place set the size.
// PARTIAL: comes from code that was not followed
#include <vector>
#include <thread>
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
  std::vector<int> need{0, 0};
  std::vector<std::thread> pool;
  for (int i = 0; i < 2; ++i) pool.emplace_back([&need, i] { need[i] = 512; });
  for (auto& t : pool) t.join();
  go(256, need[0] + need[1]);
}
