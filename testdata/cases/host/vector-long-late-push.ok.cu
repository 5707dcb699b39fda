// A long loop appends to a vector only on a late trip.
// PARTIAL: comes from code that was not followed
#include <vector>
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
int main() {
  std::vector<int> t;
  for (int i = 0; i < 1000; ++i)
    if (i >= 744) t.push_back(i);
  go(256, t.size() * 4);
}
