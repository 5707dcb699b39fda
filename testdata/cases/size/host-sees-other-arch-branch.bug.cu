// A tile size depends on __CUDA_ARCH__, which the host pass does not define.
// MISSED: The size happens to equal the count of elements, so the wrong check reports it.
// FINDINGS: 1, it is reported as cuda-smem-size-in-elements.
#include <vector>

#if __CUDA_ARCH__ >= 700
constexpr int kTile = 512;
#else
constexpr int kTile = 128;  // expect: cuda-smem-out-of-bounds
#endif

__global__ void lastOfTile(const int* in, int* out) {
  extern __shared__ int tile[];
  for (int i = threadIdx.x; i < kTile; i += blockDim.x) tile[i] = in[i];  // expect: cuda-smem-out-of-bounds
  __syncthreads();
  out[threadIdx.x] = tile[kTile - 1 - threadIdx.x];  // expect: cuda-smem-out-of-bounds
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
  lastOfTile<<<1, n, kTile * sizeof(int)>>>(in, out);  // expect: cuda-smem-out-of-bounds
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 8) return 2;
  return 0;
}
