// cudaLaunchKernel takes the grid before the block.

__global__ void iota(int* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  values[i] = i;
}

int main() {
  const dim3 grid(2000), block(64);  // expect: cuda-launch-config
  int* values;
  cudaMalloc(&values, grid.x * block.x * sizeof(int));
  void* arguments[] = {&values};
  cudaLaunchKernel(reinterpret_cast<const void*>(iota), block, grid, arguments, 0, nullptr);  // expect: cuda-launch-config
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
