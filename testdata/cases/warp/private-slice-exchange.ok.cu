// Each warp exchanges values through a slice that no other warp touches.
#include <vector>

__global__ void reverseInWarps(const float* in, float* out) {
  __shared__ float slices[4][32];
  float* mine = slices[threadIdx.y];
  const int i = threadIdx.y * 32 + threadIdx.x;
  mine[threadIdx.x] = in[i];
  __syncwarp();
  out[i] = mine[31 - threadIdx.x];
}

int main() {
  const int n = 128;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  reverseInWarps<<<1, dim3(32, 4)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (i ^ 31)) return 2;
  return 0;
}
