// A thread that leaves on one trip meets no later barrier, however many trips the data asks for.

__global__ void run(const int* in, int* out) {
  const int t = threadIdx.x;
  const int trips = in[0] % 4;
  for (int i = 0; i < trips; ++i) {
    if (t < i) return;
    __syncthreads();
  }
  __syncthreads();
  out[t] = 1;
}

void launch(const int* in, int* out) { run<<<1, 64>>>(in, out); }
