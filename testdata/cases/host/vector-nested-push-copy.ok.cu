// A vector is appended as a copy, and the original then changes.
// PARTIAL: comes from code that was not followed
#include <vector>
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
  std::vector<int> row{256};
  std::vector<std::vector<int>> g;
  g.push_back(row);
  row[0] = 32;
  g.push_back(row);
  go(256, g[0][0] * 4);
  go(32, g[1][0] * 4);
}
