// Thread 0 writes only for a count of 0, and then the loop that reads has no trips.

__global__ void run(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int slot;
  const int count = in[0];
  if (t == 0) slot = 0;
  __syncthreads();
  if (t == 0 && count == 0) slot = 1;
  for (int i = 0; i < count % 4; ++i) out[t] += slot;
}

void launch(const int* in, int* out) { run<<<1, 64>>>(in, out); }
