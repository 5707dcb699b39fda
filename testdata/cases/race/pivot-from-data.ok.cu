// Rows other than a loaded pivot are eliminated.
__global__ void k(const int* piv, float* m) {
  __shared__ float a[64][9];
  int t = threadIdx.x;
  for (int c = 0; c < 8; ++c) a[t][c] = m[t * 8 + c];
  __syncthreads();
  for (int s = 0; s < 8; ++s) {
    int p = piv[s] % 64;
    if (t != p) {
      float f = a[t][s] / a[p][s];
      for (int c = 0; c < 8; ++c) a[t][c] -= f * a[p][c];
    }
    __syncthreads();
  }
  m[t] = a[t][7];
}

int main() {
  float* fin;
  cudaMalloc(&fin, 65536 * sizeof(float));
  static float hfin[65536];
  for (int i = 0; i < 65536; ++i) hfin[i] = i % 17 * 0.25f;
  cudaMemcpy(fin, hfin, sizeof hfin, cudaMemcpyHostToDevice);
  int* iin;
  cudaMalloc(&iin, 65536 * sizeof(int));
  static int hiin[65536];
  for (int i = 0; i < 65536; ++i) hiin[i] = i * 37 % 101;
  cudaMemcpy(iin, hiin, sizeof hiin, cudaMemcpyHostToDevice);
  k<<<1, 64>>>(iin, fin);
  return cudaDeviceSynchronize() != cudaSuccess;
}
