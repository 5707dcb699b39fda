// The launch bounds are a template argument, and they limit the product of the block's axes.

template <int MaxThreads>
__global__ void __launch_bounds__(MaxThreads) number(int* cells) {
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  cells[blockIdx.x * blockDim.x * blockDim.y + t] = t;
}

int main() {
  int* cells;
  cudaMalloc(&cells, 4 * 256 * sizeof(int));
  number<128><<<4, dim3(32, 4)>>>(cells);
  number<256><<<4, dim3(32, 8)>>>(cells);
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
