// cudaLaunchKernelEx reads the dynamic size from a zero-initialised configuration.
#include <vector>

template <typename T>
__global__ void swapPairs(const T* in, T* out) {
  extern __shared__ unsigned char raw[];
  T* tile = reinterpret_cast<T*>(raw);
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = in[i];
  __syncthreads();
  out[i] = tile[threadIdx.x ^ 1];
}

static cudaLaunchConfig_t configFor(int count, cudaStream_t stream) {
  cudaLaunchConfig_t config = {};
  config.blockDim = dim3(128);
  config.gridDim = dim3(count / config.blockDim.x);
  config.dynamicSmemBytes = config.blockDim.x * sizeof(int);
  config.stream = stream;
  return config;
}

int main() {
  const int n = 512;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  const cudaLaunchConfig_t config = configFor(n, nullptr);
  cudaLaunchKernelEx(&config, swapPairs<int>, in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (i ^ 1)) return 2;
  return 0;
}
