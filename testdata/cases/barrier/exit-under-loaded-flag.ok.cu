// Thread 0 goes round the first barrier only by exiting.

__global__ void run(const int* in, int* out) {
  const int t = threadIdx.x;
  if (in[0] & 1) {
    if (t == 0) return;
    __syncthreads();
  }
  __syncthreads();
  out[t] = 1;
}

void launch(const int* in, int* out) { run<<<1, 64>>>(in, out); }
