// The size is changed through a pointer that a map holds.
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
struct C {
  size_t b = 0;
};
int main() {
  std::map<std::string, std::shared_ptr<C>> m;
  auto c = std::make_shared<C>();
  m["a"] = c;
  c->b = 256;
  for (auto& kv : m) kv.second->b *= 4;
  go(256, c->b);
}
