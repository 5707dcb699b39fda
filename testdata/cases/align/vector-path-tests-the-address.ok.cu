// A helper takes its vector path only after testing the pointer's low bits.
#include <cstdint>
#include <vector>

__device__ float sum4(const float* p) {
  if (reinterpret_cast<uintptr_t>(p) % sizeof(float4) != 0) return p[0] + p[1] + p[2] + p[3];
  const float4 v = *reinterpret_cast<const float4*>(p);
  return v.x + v.y + v.z + v.w;
}

__global__ void windowSums(const float* in, float* out) {
  __shared__ float line[67];
  for (int i = threadIdx.x; i < 67; i += 64) line[i] = in[i];
  __syncthreads();
  out[threadIdx.x] = sum4(line + threadIdx.x);
}

int main() {
  const int n = 64;
  std::vector<float> hostIn(n + 3);
  for (int i = 0; i < n + 3; ++i) hostIn[i] = i;
  float* in;
  cudaMalloc(&in, (n + 3) * sizeof(float));
  cudaMemcpy(in, hostIn.data(), (n + 3) * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  windowSums<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 4 * i + 6) return 2;
  return 0;
}
