// The overrider is in the other half of a diamond.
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
struct B {
  virtual size_t bytes() const { return 0; }
  virtual int thr() const { return 1024; }
};
struct L : virtual B {
  int thr() const override { return 64; }
};
struct R : virtual B {
  size_t bytes() const override { return 256; }
};
struct D : L, R {};
int main() {
  D d;
  B& b = d;
  go(b.thr(), b.bytes());
}
