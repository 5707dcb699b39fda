// The block is the smaller of the work and what the device says that it allows.
#include <algorithm>

__global__ void square(float* values, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) values[i] *= values[i];
}

int main() {
  const int n = 3000;
  float* values;
  cudaMalloc(&values, n * sizeof(float));
  cudaDeviceProp device;
  if (cudaGetDeviceProperties(&device, 0) != cudaSuccess) return 1;
  square<<<1, std::min(n, device.maxThreadsPerBlock)>>>(values, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
