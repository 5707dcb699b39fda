// A deleter changes the block size.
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
int main() {
  int threads = 1024;
  {
    std::shared_ptr<void> guard(nullptr, [&](void*) { threads = 64; });
    go(threads, 4096);
  }
  go(threads, 256);
}
