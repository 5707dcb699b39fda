// A float4 cache follows one float per warp, in a block of six warps.
#include <vector>

__global__ void scaleRows(const float4* in, float* out) {
  extern __shared__ float4 base[];
  const int warps = blockDim.x / warpSize;
  float* scale = reinterpret_cast<float*>(base);
  float4* cache = reinterpret_cast<float4*>(scale + warps);  // expect: cuda-smem-misaligned
  if (threadIdx.x < warps) scale[threadIdx.x] = 2.0f;
  cache[threadIdx.x] = in[threadIdx.x];  // expect: cuda-smem-misaligned
  __syncthreads();
  const float4 v = cache[blockDim.x - 1 - threadIdx.x];  // expect: cuda-smem-misaligned
  out[threadIdx.x] = scale[threadIdx.x / warpSize] * (v.x + v.y + v.z + v.w);
}

int main() {
  const int n = 192;
  std::vector<float4> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = make_float4(1, 2, 3, 4);
  float4* in;
  cudaMalloc(&in, n * sizeof(float4));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float4), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  scaleRows<<<1, n, 32 * sizeof(float) + n * sizeof(float4)>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 20) return 2;
  return 0;
}
