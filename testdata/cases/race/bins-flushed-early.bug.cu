// Threads flush a table of free size while others still add to bins that the data picks.
__global__ void histogram(const int *keys, const int *range, int *out, int bins) {
  extern __shared__ int counts[];
  for (int i = threadIdx.x; i < bins; i += blockDim.x) counts[i] = 0;
  __syncthreads();
  for (int i = range[blockIdx.x] + threadIdx.x; i < range[blockIdx.x + 1]; i += blockDim.x)
    atomicAdd(&counts[keys[i]], 1); // expect: cuda-smem-race
  for (int i = threadIdx.x; i < bins; i += blockDim.x) atomicAdd(&out[i], counts[i]); // expect: cuda-smem-race
}
void run(const int *keys, const int *range, int *out, int bins, int parts) {
  histogram<<<parts, 256, bins * sizeof(int)>>>(keys, range, out, bins);
}
