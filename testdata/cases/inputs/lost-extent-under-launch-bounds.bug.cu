// One extent of the block comes from another file, and __launch_bounds__ say what it is.
int laneCount();
__global__ void __launch_bounds__(256) transposeTile(float *x) {
  __shared__ float tile[8][32];
  tile[threadIdx.y][threadIdx.x] = x[threadIdx.y * 32 + threadIdx.x];
  x[threadIdx.y * 32 + threadIdx.x] = tile[7 - threadIdx.y][threadIdx.x]; // expect: cuda-smem-race
}
void run(float *x) { transposeTile<<<1, dim3(laneCount(), 8)>>>(x); }
