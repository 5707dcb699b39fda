// Two loaded flags choose one layout for the whole block.

__global__ void run(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int tile[64];
  if (in[0] > 3 && in[1] != 0)
    tile[t] = t;
  else
    tile[63 - t] = t;
  __syncthreads();
  out[t] = tile[t];
}

void launch(const int* in, int* out) { run<<<1, 64>>>(in, out); }
