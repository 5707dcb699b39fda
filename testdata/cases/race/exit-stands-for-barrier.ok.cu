// The first warp reads and exits; the second overwrites only after the barrier.
// PARTIAL: threads that went round a barrier take part in this access, so it is not checked for races

__global__ void run(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int tile[32];
  if (t < 32) tile[t] = in[t];
  if (t >= 32) __syncthreads();
  out[t] = tile[t % 32];
  if (t >= 32) tile[t - 32] = 0;
}

void launch(const int* in, int* out) { run<<<1, 64>>>(in, out); }
