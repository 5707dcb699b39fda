// A tile with no work is skipped on a block's vote, which goes round the barrier that protects the tile.
__global__ void sumBusyTiles(const int *x, int *out, int tiles) {
  __shared__ int tile[128];
  int sum = 0;
  for (int i = 0; i < tiles; ++i) {
    tile[threadIdx.x] = x[i * 128 + threadIdx.x]; // expect: cuda-smem-race
    __syncthreads();
    int mine = tile[127 - threadIdx.x]; // expect: cuda-smem-race
    if (__all_sync(~0u, x[i] == 0)) continue;
    sum += mine;
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}
void run(const int *x, int *out, int tiles) { sumBusyTiles<<<1, 128>>>(x, out, tiles); }
