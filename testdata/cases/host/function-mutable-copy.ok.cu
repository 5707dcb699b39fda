// Each copy of a std::function has its own closure.
// PARTIAL: comes from code that was not followed
#include <functional>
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
  std::function<int()> f = [n = 16]() mutable { return n *= 2; };
  auto g = f;
  g();
  g();
  g();
  go(f(), 32 * 4);
}
