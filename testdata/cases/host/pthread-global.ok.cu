// A thread sets the size in a global.
// PARTIAL: comes from code that was not followed
#include <pthread.h>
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
static int gBytes;
static void* w(void*) {
  gBytes = 1024;
  return nullptr;
}
int main() {
  pthread_t t;
  pthread_create(&t, nullptr, w, nullptr);
  pthread_join(t, nullptr);
  go(256, gBytes);
}
