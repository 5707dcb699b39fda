// Each lane takes one entry of a list that the warp built by ballot, with only a shuffle between.
__global__ void compact(const float *x, float *out, int n) {
  __shared__ int list[32];
  int lane = threadIdx.x, total = 0;
  for (int base = 0; base < n; base += 32) {
    bool keep = base + lane < n && x[base + lane] > 0.f;
    unsigned kept = __ballot_sync(~0u, keep);
    if (keep) list[__popc(kept & ((1u << lane) - 1))] = base + lane; // expect: cuda-implicit-warp-sync
    int count = __shfl_sync(~0u, __popc(kept), 0);
    if (lane < count) out[total + lane] = x[list[lane]]; // expect: cuda-implicit-warp-sync
    total += count;
    __syncwarp();
  }
}
void run(const float *x, float *out, int n) { compact<<<1, 32>>>(x, out, n); }
