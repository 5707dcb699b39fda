// The kernel is launched only through a driver entry point, with the bytes that it needs.
// PARTIAL: no launch is in sight, so the size of its dynamic memory is not checked
#include <cuda.h>
#include <vector>

__global__ void reverse(const int* in, int* out) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

int main() {
  const int n = 128;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  void* entry = nullptr;
  cudaFunction_t function;
  cudaGetDriverEntryPointByVersion("cuLaunchKernel", &entry, 12000, cudaEnableDefault);
  if (!entry || cudaGetFuncBySymbol(&function, (const void*)reverse)) return 1;
  void* args[] = {&in, &out};
  const auto launch = reinterpret_cast<decltype(&cuLaunchKernel)>(entry);
  if (launch(function, 1, 1, 1, n, 1, 1, n * sizeof(int), nullptr, args, nullptr)) return 1;
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n - 1 - i) return 2;
  return 0;
}
