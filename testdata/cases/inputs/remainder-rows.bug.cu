// The last block takes the rows that are left over one by one, and reuses its tile with no barrier.
__global__ void reverseRows(float *x, int rows) {
  __shared__ float tile[64];
  if (blockIdx.x != gridDim.x - 1 || rows % 8 == 0) return;
  for (int row = blockIdx.x * 8; row < rows; ++row) {
    tile[threadIdx.x] = x[row * 64 + threadIdx.x]; // expect: cuda-smem-race
    __syncthreads();
    x[row * 64 + threadIdx.x] = tile[63 - threadIdx.x];
  }
}
void run(float *x, int rows) { reverseRows<<<(rows + 7) / 8, 64>>>(x, rows); }
