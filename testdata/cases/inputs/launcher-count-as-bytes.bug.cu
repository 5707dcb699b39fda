// A launcher with unknown parameters sizes a row cache; the result is the same for every width.

__global__ void reverseRows(const float* in, float* out, int width) {
  extern __shared__ float row[];
  const size_t first = size_t(blockIdx.x) * width;
  for (int i = threadIdx.x; i < width; i += blockDim.x) row[i] = in[first + i];  // expect: cuda-smem-size-in-elements
  __syncthreads();
  for (int i = threadIdx.x; i < width; i += blockDim.x) out[first + i] = row[width - 1 - i];  // expect: cuda-smem-size-in-elements
}

void reverse_rows(const float* in, float* out, int rows, int width, cudaStream_t stream) {
  if (rows <= 0 || width <= 0 || width > 8192) return;
  const size_t smem = width;  // expect: cuda-smem-size-in-elements
  reverseRows<<<rows, 256, smem, stream>>>(in, out, width);  // expect: cuda-smem-size-in-elements
}
