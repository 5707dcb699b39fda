// Each warp compacts its hits into a list, and reads the list back after a __syncwarp().
__global__ void listHits(const int *x, int *out, int n) {
  __shared__ int hits[4][32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32, sum = 0;
  int value = x[threadIdx.x];
  unsigned found = __ballot_sync(~0u, value > n);
  if (value > n) hits[warp][__popc(found & ((1u << lane) - 1))] = value;
  __syncwarp();
  int count = __shfl_sync(~0u, __popc(found), 0);
  for (int i = 0; i < count; ++i) sum += hits[warp][i];
  out[threadIdx.x] = sum;
}
void run(const int *x, int *out, int n) { listHits<<<1, 128>>>(x, out, n); }
