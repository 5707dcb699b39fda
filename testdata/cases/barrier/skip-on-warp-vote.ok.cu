// Every warp votes on the same 32 flags, so all of them skip the same trips.
__global__ void sumBusyTiles(const int *x, const int *flags, int *out, int tiles) {
  __shared__ int tile[128];
  int sum = 0;
  for (int i = 0; i < tiles; ++i) {
    if (!__any_sync(~0u, flags[i * 32 + threadIdx.x % 32] > 0)) continue;
    tile[threadIdx.x] = x[i * 128 + threadIdx.x];
    __syncthreads();
    sum += tile[127 - threadIdx.x];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}
void run(const int *x, const int *flags, int *out, int tiles) { sumBusyTiles<<<1, 128>>>(x, flags, out, tiles); }
