// A pointer to one row updates a matrix in place.
#include <cstdio>
#include <cstdlib>
__global__ void k(float* d) {
  extern __shared__ float m[];
  int t = threadIdx.x;
  for (int r = 0; r < 32; ++r) m[r * 32 + t] = d[r * 32 + t];
  __syncthreads();
  float* pivot = m + 5 * 32;
  float p = pivot[5];
  __syncthreads();
  pivot[t] = d[2048 + t] / p;
  __syncthreads();
  float a = pivot[31 - t];
  for (int r = 0; r < 32; ++r) a += m[r * 32 + t];
  d[t] = a;
}
int main() {
  float* d;
  cudaMalloc(&d, 1 << 24);
  cudaMemset(d, 0, 1 << 24);
  k<<<1, 32, 4096>>>(d);
}
