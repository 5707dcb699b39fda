// A guard in a unique_ptr restores a setting.
// PARTIAL: comes from code that was not followed
#include <memory>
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
static int gThreads = 64;
struct Override {
  int old;
  Override(int n) : old(gThreads) { gThreads = n; }
  ~Override() { gThreads = old; }
};
int main() {
  auto o = std::make_unique<Override>(512);
  go(gThreads, 2048);
  o.reset();
  go(gThreads, 256);
}
