// The first warp copies a header and waits for it; the barrier passes it on to the block.
#include <cuda_pipeline.h>

__global__ void addHeader(const int *header, int *data) {
  __shared__ int staged[32];
  if (threadIdx.x < 32) {
    __pipeline_memcpy_async(&staged[threadIdx.x], &header[threadIdx.x], sizeof(int));
    __pipeline_commit();
    __pipeline_wait_prior(0);
  }
  __syncthreads();
  data[threadIdx.x] += staged[threadIdx.x % 32];
}

int main() {
  int *header, *data;
  cudaMalloc(&header, 32 * sizeof(int));
  cudaMalloc(&data, 256 * sizeof(int));
  addHeader<<<1, 256>>>(header, data);
  return cudaDeviceSynchronize() != cudaSuccess;
}
