// A singleton is filled in by a function that is too costly to follow.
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
struct Ctx {
  size_t bytes = 0;
  static Ctx& get() {
    static Ctx c;
    return c;
  }
};
static float tab[8][64][64];
static void fill(int k) {
  for (int i = 0; i < 64; ++i)
    for (int j = 0; j < 64; ++j) tab[k][i][j] = i * j;
}
static void init() {
  fill(0);
  fill(1);
  fill(2);
  fill(3);
  fill(4);
  fill(5);
  fill(6);
  fill(7);
  Ctx::get().bytes = 1024;
}
int main() {
  init();
  go(256, Ctx::get().bytes);
}
