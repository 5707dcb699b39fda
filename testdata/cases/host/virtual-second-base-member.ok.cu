// A call through a second base class sets a member of the first.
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
struct Base {
  size_t b = 0;
  virtual ~Base() {}
};
struct Init {
  virtual void init() = 0;
};
struct Op : Base, Init {
  void init() override { b = 1024; }
};
int main() {
  Op o;
  Init* i = &o;
  i->init();
  go(256, o.b);
}
