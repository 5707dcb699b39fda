// A flipped stage index survives a long loop.
__global__ void k(const float* in, float* out, int n) {
  __shared__ float s[2][128];
  int t = threadIdx.x, cur = 0;
  float a = 0;
  for (int i = 0; i < n; ++i) {
    cur ^= 1;
    s[cur][t] = in[i * 128 + t];
    __syncthreads();
    a += s[cur][127 - t];
  }             // expect: cuda-smem-race
  s[0][t] = a;  // expect: cuda-smem-race
  __syncthreads();
  out[t] = s[0][t ^ 32];
}

int main() {
  float* fin;
  cudaMalloc(&fin, 65536 * sizeof(float));
  static float hfin[65536];
  for (int i = 0; i < 65536; ++i) hfin[i] = i % 17 * 0.25f;
  cudaMemcpy(fin, hfin, sizeof hfin, cudaMemcpyHostToDevice);
  float* fout;
  cudaMalloc(&fout, 65536 * sizeof(float));
  k<<<1, 128>>>(fin, fout, 400);
  return cudaDeviceSynchronize() != cudaSuccess;
}
