// The vote is a barrier, but the trip that it skips still reads the tile after it.
__global__ void countEmpty(const int *x, int *out, int tiles) {
  __shared__ int tile[128];
  int sum = 0;
  for (int i = 0; i < tiles; ++i) {
    int mine = x[i * 128 + threadIdx.x];
    tile[threadIdx.x] = mine; // expect: cuda-smem-race
    if (__syncthreads_and(mine <= 0)) {
      sum += tile[0]; // expect: cuda-smem-race
      continue;
    }
    sum += tile[127 - threadIdx.x];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}
void run(const int *x, int *out, int tiles) { countEmpty<<<1, 128>>>(x, out, tiles); }
