// A unique_ptr is null once it has been moved from.
#include <memory>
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
struct C {
  int threads;
};
int main() {
  std::unique_ptr<C> over(new C{1024});
  auto taken = std::move(over);
  go(taken->threads, 4096);
  go(over ? over->threads : 64, 256);
}
