// Rows of a padded static half array are read two elements at a time.
#include <cuda_fp16.h>
#include <vector>

constexpr int kRows = 8, kCols = 64;
constexpr int kPad = 1;  // expect: cuda-smem-misaligned

__global__ void addPairs(const float* in, float* out) {
  __shared__ __align__(16) half tile[kRows][kCols + kPad];  // expect: cuda-smem-misaligned
  const int row = threadIdx.y, x = threadIdx.x;
  for (int c = x; c < kCols; c += 32) tile[row][c] = __float2half(in[row * kCols + c]);
  __syncthreads();
  const half2* pairs = reinterpret_cast<const half2*>(tile[kRows - 1 - row]);  // expect: cuda-smem-misaligned
  const half2 pair = pairs[x];  // expect: cuda-smem-misaligned
  const float2 wide = __half22float2(__hadd2(pair, pair));
  out[row * 32 + x] = wide.x + wide.y;
}

int main() {
  const int n = kRows * 32;
  std::vector<float> hostIn(2 * n);
  for (int i = 0; i < 2 * n; ++i) hostIn[i] = i % kCols;
  float* in;
  cudaMalloc(&in, 2 * n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), 2 * n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  addPairs<<<1, dim3(32, kRows)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 8 * (i % 32) + 2) return 2;
  return 0;
}
