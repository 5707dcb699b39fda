// Each kernel shows one key of the configuration, or one part of the report.
#include "mirror.cuh"

void launchMirror(const int* in, int* out) { mirror<<<1, TILE>>>(in, out); }

// `checks` switches this finding off.
__global__ void swapLanes(int* data) {
  __shared__ int lanes[32];
  lanes[threadIdx.x] = data[threadIdx.x];
  data[threadIdx.x] = lanes[threadIdx.x ^ 1];
}
void launchSwapLanes(int* data) { swapLanes<<<1, 32>>>(data); }

// A comment hides this one.
__global__ void lastWins(int* data) {
  __shared__ int winner;
  winner = threadIdx.x;  // NOLINT(cuda-smem-race): any thread will do
  __syncthreads();
  data[threadIdx.x] = winner;
}
void launchLastWins(int* data) { lastWins<<<1, 64>>>(data); }

// Nothing launches this. It overruns with the block of `assume-block`.
__global__ void rotate(int* data) {
  __shared__ int ring[64];
  ring[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = ring[(threadIdx.x + 1) % 64];
}

__device__ void stage(float* data, int first) {
  extern __shared__ float row[];
  row[threadIdx.x] = data[first + threadIdx.x];
  __syncthreads();
  data[first + threadIdx.x] = row[31 - threadIdx.x];
}

// Too much for the architecture of `arch`, though not for all.
__global__ void large(float* data, int first) { stage(data, first); }
void launchLarge(float* data) {
  cudaFuncSetAttribute(large, cudaFuncAttributeMaxDynamicSharedMemorySize, 120 * 1024);
  large<<<1, 32, 120 * 1024>>>(data, 7);
}

// `assume` bounds this request, so its fault is definite.
__global__ void bounded(float* data) { stage(data, 0); }
void launchBounded(float* data, int cols) {
  if (cols >= 32) bounded<<<1, 32, cols * sizeof(float)>>>(data);
}

// Nothing bounds this one, so it takes `possible` to show its fault.
__global__ void unbounded(float* data) { stage(data, 0); }
void launchUnbounded(float* data, int length) {
  if (length >= 32) unbounded<<<1, 32, length * sizeof(float)>>>(data);
}
