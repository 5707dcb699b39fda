// A device function from another unit is given the tile; it may fill it and hold a barrier.
// PARTIAL: the body of 'loadTileAndSync' is not in sight

extern __device__ void loadTileAndSync(float* tile, const float* from, int count);

__global__ void reverse(const float* in, float* out) {
  __shared__ float tile[129];
  if (threadIdx.x == 0) tile[128] = 1.0f;
  loadTileAndSync(tile, in, 128);
  out[threadIdx.x] = tile[127 - threadIdx.x] * tile[128];
}

void launchReverse(const float* in, float* out) { reverse<<<1, 128>>>(in, out); }
