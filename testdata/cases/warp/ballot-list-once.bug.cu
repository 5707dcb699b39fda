// Each lane takes one entry of a list that its warp built by ballot, with only a shuffle between.
__global__ void compact(const float *x, float *out) {
  __shared__ int list[4][32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  bool keep = x[threadIdx.x] > 0.f;
  unsigned kept = __ballot_sync(~0u, keep);
  if (keep) list[warp][__popc(kept & ((1u << lane) - 1))] = threadIdx.x; // expect: cuda-implicit-warp-sync
  int count = __shfl_sync(~0u, __popc(kept), 0);
  if (lane < count) out[threadIdx.x] = x[list[warp][lane]]; // expect: cuda-implicit-warp-sync
}
void run(const float *x, float *out) { compact<<<1, 128>>>(x, out); }
