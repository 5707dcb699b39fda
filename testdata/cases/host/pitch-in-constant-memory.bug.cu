// The rows' pitch reaches the kernel through cudaMemcpyToSymbol, and the launch leaves out the padding.
__constant__ int pitch;

__global__ void transpose(float* data) {
  extern __shared__ float tile[];
  tile[threadIdx.y * pitch + threadIdx.x] = data[threadIdx.y * 16 + threadIdx.x];  // expect: cuda-smem-out-of-bounds
  __syncthreads();
  data[threadIdx.y * 16 + threadIdx.x] = tile[threadIdx.x * pitch + threadIdx.y];
}

void run(float* data) {
  const int padded = 17;
  cudaMemcpyToSymbol(pitch, &padded, sizeof(padded));
  transpose<<<1, dim3(16, 16), 16 * 16 * sizeof(float)>>>(data);
}
