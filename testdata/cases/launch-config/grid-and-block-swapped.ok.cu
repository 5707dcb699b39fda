// cudaLaunchKernel takes the grid before the block.

__global__ void iota(int* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = i;
}

int main() {
  const dim3 grid(2000), block(64);
  int* values;
  cudaMalloc(&values, grid.x * block.x * sizeof(int));
  void* arguments[] = {&values};
  cudaLaunchKernel(reinterpret_cast<const void*>(iota), grid, block, arguments, 0, nullptr);
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
