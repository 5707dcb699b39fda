// The grid is a quotient, and the program has fewer items than one block has threads.

constexpr int kThreads = 256;

__global__ void countPositive(const int* items, int n, int* total) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i < n && items[i] > 0) atomicAdd(&count, 1);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(total, count);
}

int main() {
  const int n = 200;
  int* items;
  cudaMalloc(&items, (n + 1) * sizeof(int));
  cudaMemset(items, 0, (n + 1) * sizeof(int));
  const int blocks = n / kThreads;  // expect: cuda-launch-config
  countPositive<<<blocks, kThreads>>>(items, n, items + n);  // expect: cuda-launch-config
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
