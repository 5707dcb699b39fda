// Nothing launches this transpose; its launch bounds and tile give the block's shape.

extern "C" __global__ void __launch_bounds__(256) transpose(const float* in, float* out, int n) {
  __shared__ float tile[16][17];
  const int x0 = blockIdx.x * 16, y0 = blockIdx.y * 16;
  tile[threadIdx.y][threadIdx.x] = in[(y0 + threadIdx.y) * n + x0 + threadIdx.x];  // expect: cuda-smem-race
  out[(x0 + threadIdx.y) * n + y0 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];  // expect: cuda-smem-race
}
