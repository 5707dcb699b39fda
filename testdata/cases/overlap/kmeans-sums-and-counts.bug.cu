// Cluster sums and counts are carved from one allocation.
__global__ void update(const float* x, const int* label, float* out, int k, int d) {
  extern __shared__ float sums[];  // expect: cuda-smem-overlap
  int* counts = (int*)(sums + k);  // expect: cuda-smem-overlap
  int t = threadIdx.x;
  for (int i = t; i < k * d; i += blockDim.x) sums[i] = x[i];  // expect: cuda-smem-overlap
  __syncthreads();
  if (t < k) counts[t] = label[t] + 1;  // expect: cuda-smem-overlap
  __syncthreads();
  for (int i = t; i < k * d; i += blockDim.x) out[i] = sums[i] / counts[i / d];  // expect: cuda-smem-overlap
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
  float* fout;
  cudaMalloc(&fout, 65536 * sizeof(float));
  update<<<1, 128, (16 * 8 + 16) * 4>>>(fin, iin, fout, 16, 8);
  return cudaDeviceSynchronize() != cudaSuccess;
}
