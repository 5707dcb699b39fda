// Threads add into one shared total with atomics.
#include <vector>

__global__ void dot(const float* a, const float* b, float* out) {
  __shared__ float total;  // expect: cuda-smem-uninitialized
  const float product = a[threadIdx.x] * b[threadIdx.x];
  __syncthreads();
  atomicAdd(&total, product);  // expect: cuda-smem-uninitialized
  __syncthreads();
  if (threadIdx.x == 0) *out = total;  // expect: cuda-smem-uninitialized
}

int main() {
  const int n = 128;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 2;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, sizeof(float));
  dot<<<1, n>>>(in, in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  float got;
  if (cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost)) return 1;
  return got == 4 * n ? 0 : 2;
}
