// The grid is capped, so only a very large input makes a block reuse its tile.
__global__ void reverseTiles(float *x, int tiles) {
  __shared__ float tile[64];
  for (int i = blockIdx.x; i < tiles; i += gridDim.x) {
    tile[threadIdx.x] = x[i * 64 + threadIdx.x]; // expect: cuda-smem-race
    __syncthreads();
    x[i * 64 + threadIdx.x] = tile[63 - threadIdx.x];
  }
}
void run(float *x, int tiles) { reverseTiles<<<min(tiles, 65536), 64>>>(x, tiles); }
