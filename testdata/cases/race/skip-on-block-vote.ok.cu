// A trip that the block's vote skips reads nothing, so it needs no second barrier.
__global__ void countEmpty(const int *x, int *out, int tiles) {
  __shared__ int tile[128];
  int sum = 0;
  for (int i = 0; i < tiles; ++i) {
    int mine = x[i * 128 + threadIdx.x];
    tile[threadIdx.x] = mine;
    if (__syncthreads_and(mine <= 0)) continue;
    sum += tile[127 - threadIdx.x];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}
void run(const int *x, int *out, int tiles) { countEmpty<<<1, 128>>>(x, out, tiles); }
