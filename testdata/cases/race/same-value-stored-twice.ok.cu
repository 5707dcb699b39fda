// Every store is of one value, so reading it back in between is safe.

__global__ void run(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int tile[64];
  const int fill = in[0];
  tile[t] = fill;
  out[t] = tile[t];
  tile[63 - t] = fill;
}

void launch(const int* in, int* out) { run<<<1, 64>>>(in, out); }
