// The test around the atomic has nothing to do with the value read just before it.

__global__ void run(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int best;
  if (t == 0) best = 0;
  __syncthreads();
  out[t] = best;  // expect: cuda-smem-race
  if (in[t] & 1) atomicMax(&best, t);  // expect: cuda-smem-race
}

void launch(const int* in, int* out) { run<<<1, 64>>>(in, out); }
