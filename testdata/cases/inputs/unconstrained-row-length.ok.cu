// Nothing bounds the row length, so passing 48 KiB is only possible; the launch's error is returned.

__global__ void reverseRow(float* data, int cols) {
  extern __shared__ float row[];
  for (int i = threadIdx.x; i < cols; i += blockDim.x) row[i] = data[i];
  __syncthreads();
  for (int i = threadIdx.x; i < cols; i += blockDim.x) data[i] = row[cols - 1 - i];
}

cudaError_t reverse(float* data, int cols) {
  reverseRow<<<1, 256, cols * sizeof(float)>>>(data, cols);
  return cudaGetLastError();
}
