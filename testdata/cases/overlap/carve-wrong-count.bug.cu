// The second array starts after a count of rows, and not of elements.
#include <cstdio>
#include <cstdlib>
__global__ void k(float* d, int rows, int cols) {
  extern __shared__ float sm[];
  int t = threadIdx.x;
  float* a = sm;
  float* b = a + rows;  // expect: cuda-smem-overlap
  for (int i = t; i < rows * cols; i += blockDim.x) a[i] = d[i];
  __syncthreads();
  if (t < cols) b[t] = d[4096 + t];  // expect: cuda-smem-overlap
  __syncthreads();
  if (t < rows) {
    float x = 0;
    for (int c = 0; c < cols; ++c) x += a[t * cols + c] * b[c];  // expect: cuda-smem-overlap
    d[8192 + t] = x;
  }
}
int main() {
  float* d;
  cudaMalloc(&d, 1 << 24);
  cudaMemset(d, 0, 1 << 24);
  k<<<1, 64, (32 * 16 + 16) * 4>>>(d, 32, 16);
}
