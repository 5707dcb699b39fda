// Items are appended and then read by position.
__global__ void k(const int* in, int* out) {
  __shared__ int q[256], n;
  int t = threadIdx.x;
  if (!t) n = 0;
  __syncthreads();
  q[atomicAdd(&n, 1)] = in[t];  // expect: cuda-smem-race
  out[t] = q[t];                // expect: cuda-smem-race|cuda-smem-uninitialized
}

int main() {
  int* iin;
  cudaMalloc(&iin, 65536 * sizeof(int));
  static int hiin[65536];
  for (int i = 0; i < 65536; ++i) hiin[i] = i * 37 % 101;
  cudaMemcpy(iin, hiin, sizeof hiin, cudaMemcpyHostToDevice);
  int* iout;
  cudaMalloc(&iout, 65536 * sizeof(int));
  k<<<1, 256>>>(iin, iout);
  return cudaDeviceSynchronize() != cudaSuccess;
}
