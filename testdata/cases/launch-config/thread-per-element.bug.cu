// One block reverses a whole array through dynamic shared memory, whose size is right.

__global__ void reverse(int* data, int n) {
  extern __shared__ int staged[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) staged[i] = data[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = staged[n - 1 - i];
}

int main() {
  const int n = 1025;
  int* data;
  cudaMalloc(&data, n * sizeof(int));
  const int threads = n;  // expect: cuda-launch-config
  reverse<<<1, threads, n * sizeof(int)>>>(data, n);  // expect: cuda-launch-config
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
