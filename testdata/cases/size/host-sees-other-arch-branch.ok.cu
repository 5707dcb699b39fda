// A tile size depends on __CUDA_ARCH__, which the host pass does not define.
#include <vector>

#if __CUDA_ARCH__ >= 700
constexpr int kTile = 512;
#else
constexpr int kTile = 128;
#endif
constexpr int kLargestTile = 512;

__global__ void lastOfTile(const int* in, int* out) {
  extern __shared__ int tile[];
  for (int i = threadIdx.x; i < kTile; i += blockDim.x) tile[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = tile[kTile - 1 - threadIdx.x];
}

int main() {
  const int n = 128;
  std::vector<int> hostIn(512);
  for (int i = 0; i < 512; ++i) hostIn[i] = 8;
  int* in;
  cudaMalloc(&in, 512 * sizeof(int));
  cudaMemcpy(in, hostIn.data(), 512 * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  lastOfTile<<<1, n, kLargestTile * sizeof(int)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 8) return 2;
  return 0;
}
