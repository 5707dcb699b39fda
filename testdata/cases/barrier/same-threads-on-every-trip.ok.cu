// The threads that the data keeps from the barrier are kept from it on every trip, and then exit.

__global__ void run(const int* in, int* out) {
  const int t = threadIdx.x;
  const int key = in[t + 1], wanted = in[0];
  for (int i = 0; i < 4; ++i)
    if (key == wanted) __syncthreads();
  out[t] = key;
}

void launch(const int* in, int* out) { run<<<1, 64>>>(in, out); }
