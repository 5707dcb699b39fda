// The size is changed through a weak_ptr.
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
struct C {
  size_t b = 0;
};
int main() {
  auto a = std::make_shared<C>();
  std::weak_ptr<C> w = a;
  a->b = 16;
  if (auto l = w.lock()) l->b = 1024;
  go(256, a->b);
}
