// Threads work in groups of seven, so callers pass a count that no power of two is.
__global__ void sumGroups(const int *in, int *out, int count) {
  __shared__ int slots[256];
  int i = blockIdx.x * 252 + threadIdx.x;
  if (threadIdx.x >= 252 || i >= count) return;
  slots[threadIdx.x] = in[i];
  __syncthreads();
  int sum = 0;
  for (int j = 0; j < 7; ++j) sum += slots[threadIdx.x / 7 * 7 + j];
  out[i] = sum;
}
void run(const int *in, int *out, int count, int blocks) { sumGroups<<<blocks, 256>>>(in, out, count); }
