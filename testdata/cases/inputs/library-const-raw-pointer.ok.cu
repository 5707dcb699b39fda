// A constant pointer leads to settings that another entry point changes.
// PARTIAL: comes from code that was not followed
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
struct Cfg {
  size_t bytes = 0;
};
static Cfg* const cfg = new Cfg;
void configure(int n) { cfg->bytes = n * sizeof(float); }
void run() { go(256, cfg->bytes); }
