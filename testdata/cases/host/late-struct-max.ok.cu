// A long loop raises a maximum in a struct only on a late trip.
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
struct St {
  int longest = 0;
  void see(int n) {
    if (n > longest) longest = n;
  }
};
int main() {
  St s;
  for (int r = 0; r < 1000; ++r) s.see(r == 700 ? 256 : 32);
  go(256, s.longest * 4);
}
