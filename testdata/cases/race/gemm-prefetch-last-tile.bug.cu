// A double-buffered product leaves its loop and reuses a buffer for the epilogue.
__global__ void gemm(const float* A, const float* B, float* C, int K) {
  __shared__ float a[2][16][16], b[2][16][16];
  int x = threadIdx.x, y = threadIdx.y, cur = 0;
  float acc = 0;
  a[0][y][x] = A[y * K + x];
  b[0][y][x] = B[y * 16 + x];
  __syncthreads();
  for (int k0 = 16; k0 < K; k0 += 16) {
    a[cur ^ 1][y][x] = A[y * K + k0 + x];
    b[cur ^ 1][y][x] = B[(k0 + y) * 16 + x];
    for (int k = 0; k < 16; ++k) acc += a[cur][y][k] * b[cur][k][x];
    __syncthreads();
    cur ^= 1;
  }
  for (int k = 0; k < 16; ++k) acc += a[cur][y][k] * b[cur][k][x];  // expect: cuda-smem-race
  b[1][y][x] = acc;                                                 // expect: cuda-smem-race
  __syncthreads();
  C[y * 16 + x] = b[1][x][y];
}

int main() {
  float* fin;
  cudaMalloc(&fin, 65536 * sizeof(float));
  static float hfin[65536];
  for (int i = 0; i < 65536; ++i) hfin[i] = i % 17 * 0.25f;
  cudaMemcpy(fin, hfin, sizeof hfin, cudaMemcpyHostToDevice);
  float* fout;
  cudaMalloc(&fout, 65536 * sizeof(float));
  gemm<<<1, dim3(16, 16)>>>(fin, fin, fout, 2048);
  return cudaDeviceSynchronize() != cudaSuccess;
}
