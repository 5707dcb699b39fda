// Thread 0 has returned whenever the test lets threads read their left neighbour.

__global__ void run(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int tile[64];
  const int x = tile[t] = in[t];
  __syncthreads();
  if (x & 1) {
    if ((x & 1) && t == 0) return;
    out[t] = tile[t - 1];
  }
}

void launch(const int* in, int* out) { run<<<1, 64>>>(in, out); }
