// Only the lanes that exchange values name each other in the __syncwarp mask.
#include <vector>

__global__ void reverseEight(const int* in, int* out) {
  __shared__ int few[8];
  int value = in[threadIdx.x];
  if (threadIdx.x < 8) {
    few[threadIdx.x] = value;
    __syncwarp(0xff);
    value = few[7 - threadIdx.x];
  }
  out[threadIdx.x] = value;
}

int main() {
  const int n = 64;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  reverseEight<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (i < 8 ? 7 - i : i)) return 2;
  return 0;
}
