// make_shared converts an argument, and the constructor sets the size.
// PARTIAL: comes from code that was not followed
#include <memory>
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
struct Arena {
  size_t used = 0;
};
struct Buf {
  std::string name;
  Buf(const std::string& s, Arena& a, int n) : name(s) { a.used += n * sizeof(float); }
};
int main() {
  Arena a;
  auto b = std::make_shared<Buf>("tile", a, 256);
  go(256, a.used);
}
