// Nothing launches this kernel, so nothing says that its dynamic array is missing or small.
// PARTIAL: no launch is in sight, so the size of its dynamic memory is not checked

extern "C" __global__ void sumRows(const float* in, float* out, int cols) {
  extern __shared__ float partial[];
  float* mine = partial + threadIdx.y * blockDim.x;
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int c = threadIdx.x; c < cols; c += blockDim.x) sum += in[row * cols + c];
  mine[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int x = 1; x < blockDim.x; ++x) sum += mine[x];
  out[row] = sum;
}
