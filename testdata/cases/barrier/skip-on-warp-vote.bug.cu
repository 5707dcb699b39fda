// A warp with nothing to do skips a trip, and with it the barriers that the other warps wait at.
__global__ void sumBusyWarps(const int *x, int *out, int tiles) {
  __shared__ int tile[128];
  int sum = 0;
  for (int i = 0; i < tiles; ++i) {
    int mine = x[i * 128 + threadIdx.x];
    if (!__any_sync(~0u, mine > 0)) continue;
    tile[threadIdx.x] = mine;
    __syncthreads(); // expect: cuda-divergent-barrier
    sum += tile[127 - threadIdx.x];
    __syncthreads(); // expect: cuda-divergent-barrier
  }
  out[threadIdx.x] = sum;
}
void run(const int *x, int *out, int tiles) { sumBusyWarps<<<1, 128>>>(x, out, tiles); }
