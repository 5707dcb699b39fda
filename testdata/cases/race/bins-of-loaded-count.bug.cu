// The part of the table in use has a loaded length, and no barrier follows its clearing.
__global__ void histogram(const unsigned char *keys, const int *offsets, float *out, int n) {
  __shared__ float sums[4096];
  int used = offsets[blockIdx.x + 1] - offsets[blockIdx.x];
  for (int i = threadIdx.x; i < used; i += blockDim.x) sums[i] = 0; // expect: cuda-smem-race
  float *mine = sums + offsets[threadIdx.x % 8];
  for (int i = threadIdx.x; i < n; i += blockDim.x) atomicAdd(mine + keys[i], 1.f); // expect: cuda-smem-race
  __syncthreads();
  for (int i = threadIdx.x; i < used; i += blockDim.x) atomicAdd(&out[i], sums[i]);
}
void run(const unsigned char *keys, const int *offsets, float *out, int n) { histogram<<<8, 256>>>(keys, offsets, out, n); }
