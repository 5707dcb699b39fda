// Reverses an array in one block: each thread stages one element in shared
// memory, waits at a barrier, and reads element n - 1 - t.
//
// The first kernel is right. The other four each make one of the usual
// mistakes, and most of them still seem to work when they run.

#include <cstdio>

__global__ void reverse(int *data, int n) {
  extern __shared__ int staged[];
  int t = threadIdx.x;
  if (t < n)
    staged[t] = data[t];
  __syncthreads();
  if (t < n)
    data[t] = staged[n - 1 - t];
}

__global__ void reverseWithoutBarrier(int *data, int n) {
  extern __shared__ int staged[];
  int t = threadIdx.x;
  if (t < n)
    staged[t] = data[t];
  if (t < n)
    data[t] = staged[n - 1 - t];
}

__global__ void reverseWithWrongMirror(int *data, int n) {
  extern __shared__ int staged[];
  int t = threadIdx.x;
  if (t < n)
    staged[t] = data[t];
  __syncthreads();
  if (t < n)
    data[t] = staged[n - t];
}

// This kernel is right too: the mistake is in its launch.
__global__ void reverseInTooLittleMemory(int *data, int n) {
  extern __shared__ int staged[];
  int t = threadIdx.x;
  if (t < n)
    staged[t] = data[t];
  __syncthreads();
  if (t < n)
    data[t] = staged[n - 1 - t];
}

__global__ void reverseWithoutGuard(int *data, int n) {
  extern __shared__ int staged[];
  int t = threadIdx.x;
  staged[t] = data[t];
  __syncthreads();
  if (t < n)
    data[t] = staged[n - 1 - t];
}

int main() {
  const int n = 100;
  const int threads = 128;
  const size_t bytes = n * sizeof(int);

  int *data;
  cudaMalloc(&data, threads * sizeof(int));
  cudaMemset(data, 0, threads * sizeof(int));

  reverse<<<1, threads, bytes>>>(data, n);
  reverseWithoutBarrier<<<1, threads, bytes>>>(data, n);
  reverseWithWrongMirror<<<1, threads, bytes>>>(data, n);
  reverseInTooLittleMemory<<<1, threads, n>>>(data, n);
  reverseWithoutGuard<<<1, threads, bytes>>>(data, n);

  std::printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
  cudaFree(data);
}
