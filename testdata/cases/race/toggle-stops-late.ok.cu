// A late trip skips the toggle of a double buffer.
#include <cstdio>
#include <cstdlib>
__global__ void k(float* d, int n) {
  __shared__ float s[2][128];
  int t = threadIdx.x, p = 0;
  s[0][t] = d[t];
  __syncthreads();
  for (int i = 0; i < n; ++i) {
    if (i == 2000) continue;
    s[p ^ 1][t] = s[p][(t + 1) & 127];
    __syncthreads();
    p ^= 1;
  }
  s[n & 1][t] = s[p][127 - t];
  __syncthreads();
  d[t] = s[n & 1][t ^ 1];
}
int main() {
  float* d;
  cudaMalloc(&d, 1 << 24);
  cudaMemset(d, 0, 1 << 24);
  k<<<1, 128>>>(d, 3001);
}
