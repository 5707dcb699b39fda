// The size lacks its sizeof, and the memory is touched only for rows that are not empty.
__global__ void reverseRows(const int *lengths, float *x, int width) {
  extern __shared__ float row[];
  if (lengths[blockIdx.x] == 0) return;
  for (int i = threadIdx.x; i < width; i += blockDim.x) row[i] = x[blockIdx.x * width + i];
  __syncthreads();
  for (int i = threadIdx.x; i < width; i += blockDim.x) x[blockIdx.x * width + i] = row[width - 1 - i];
}
void run(const int *lengths, float *x, int rows, int width) {
  reverseRows<<<rows, 128, width>>>(lengths, x, width); // expect: cuda-smem-size-in-elements
}
