// A bounds test anticipates a partial last block, whose sum reads every slot.

__global__ void blockSums(const double* in, double* out, unsigned n) {
  __shared__ double s[256];  // expect: cuda-smem-uninitialized
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) s[threadIdx.x] = in[i];
  for (unsigned half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];  // expect: cuda-smem-uninitialized
  }
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];  // expect: cuda-smem-uninitialized
}

void sumBlocks(const double* in, double* out, unsigned n) {
  if (n != 0) blockSums<<<(n + 255) / 256, 256>>>(in, out, n);
}
