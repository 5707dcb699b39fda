// A three-dimensional block stages a flat brick whose extents differ on each axis.
#include <vector>

enum { BX = 16, BY = 4, BZ = 2 };

__device__ __forceinline__ int cell(int x, int y, int z) {
  return (z * BX + y) * BX + x;  // expect: cuda-smem-out-of-bounds
}

__global__ void flipDepth(const float* in, float* out) {
  __shared__ float brick[BX * BY * BZ];
  const int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
  const int i = x + blockDim.x * (y + blockDim.y * z);
  brick[cell(x, y, z)] = in[i];  // expect: cuda-smem-out-of-bounds
  __syncthreads();
  out[i] = brick[cell(x, y, BZ - 1 - z)];  // expect: cuda-smem-out-of-bounds
}

int main() {
  const int n = BX * BY * BZ;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  flipDepth<<<1, dim3(BX, BY, BZ)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (i + n / 2) % n) return 2;
  return 0;
}
