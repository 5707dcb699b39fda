// A barrier sits under a shared flag that one thread sets from an atomic's result.

__device__ unsigned finished = 0;

__global__ void sumOfBlocks(volatile int* partial, int* out) {
  __shared__ bool isLast;
  __shared__ int gathered[64];
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x + 1;
    __threadfence();
    isLast = atomicInc(&finished, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (isLast) {
    gathered[threadIdx.x] = threadIdx.x < gridDim.x ? partial[threadIdx.x] : 0;
    __syncthreads();
  }
  __syncthreads();
  if (!isLast || threadIdx.x != 0) return;
  int sum = 0;
  for (int value : gathered) sum += value;
  *out = sum;
}

int main() {
  const int blocks = 10;
  int* partial;
  cudaMalloc(&partial, blocks * sizeof(int));
  int* out;
  cudaMalloc(&out, sizeof(int));
  sumOfBlocks<<<blocks, 64>>>(partial, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  int got;
  if (cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost)) return 1;
  return got == 55 ? 0 : 2;
}
