// A loop rounds an unknown length to the power of two that the tree needs, within the array.

__global__ void rowMax(const float* in, float* out, int cols) {
  __shared__ float best[512];
  float mine = in[blockIdx.x * cols];
  for (int c = threadIdx.x; c < cols; c += blockDim.x) mine = fmaxf(mine, in[blockIdx.x * cols + c]);
  best[threadIdx.x] = mine;
  for (int bit = 1; bit < blockDim.x; bit *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * bit) == 0) best[threadIdx.x] = fmaxf(best[threadIdx.x], best[threadIdx.x + bit]);
  }
  if (threadIdx.x == 0) out[blockIdx.x] = best[0];
}

void launchRowMax(const float* in, float* out, int rows, int cols) {
  int block = 32;
  while (block < cols && block < 512) block *= 2;
  rowMax<<<rows, block>>>(in, out, cols);
}
