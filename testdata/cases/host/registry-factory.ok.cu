// A function out of a registry sets the size in a global.
// PARTIAL: comes from code that was not followed
#include <memory>
#include <map>
#include <string>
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
struct Op {
  virtual size_t bytes() const { return 0; }
  virtual void setup() {}
  virtual ~Op() {}
};
static size_t gB = 0;
struct F : Op {
  void setup() override { gB = 1024; }
};
int main() {
  std::map<std::string, std::unique_ptr<Op>> ops;
  ops["f"] = std::make_unique<F>();
  for (auto& kv : ops) kv.second->setup();
  go(256, gB);
}
