// Observers in a list change the size.
// PARTIAL: comes from code that was not followed
#include <functional>
#include <list>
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
struct Bus {
  std::list<std::function<void(int)>> l;
  void on(std::function<void(int)> f) { l.push_back(f); }
  void emit(int n) {
    for (auto& f : l) f(n);
  }
};
int main() {
  size_t b;
  Bus bus;
  bus.on([&](int n) { b = n * sizeof(float); });
  b = 0;
  bus.emit(256);
  go(256, b);
}
