// A library opts in from its set-up function, which its users call before the launcher.

constexpr int kCount = 20 * 1024;

__global__ void reverse(int* data) {
  extern __shared__ int row[];
  for (int i = threadIdx.x; i < kCount; i += blockDim.x) row[i] = data[i];
  __syncthreads();
  for (int i = threadIdx.x; i < kCount; i += blockDim.x) data[i] = row[kCount - 1 - i];
}

cudaError_t libraryInit() {
  return cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, kCount * 4);
}

void libraryReverse(int* data) { reverse<<<1, 256, kCount * 4>>>(data); }
