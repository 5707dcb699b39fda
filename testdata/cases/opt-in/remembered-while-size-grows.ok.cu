// A static variable remembers the opt-in, and a later call needs more than the first.
#include <vector>

__global__ void reverse(const float* in, float* out, int n) {
  extern __shared__ float row[];
  for (int i = threadIdx.x; i < n; i += blockDim.x) row[i] = in[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = row[n - 1 - i];
}

static void reverseRow(const float* in, float* out, int n) {
  static int granted = 0;
  const int bytes = n * sizeof(float);
  if (granted < bytes) {
    cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    granted = bytes;
  }
  reverse<<<1, 256, bytes>>>(in, out, n);
}

int main() {
  const int n = 20000;
  std::vector<float> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  float* in;
  cudaMalloc(&in, n * sizeof(float));
  cudaMemcpy(in, hostIn.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  float* out;
  cudaMalloc(&out, n * sizeof(float));
  reverseRow(in, out, 14000);
  reverseRow(in, out, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<float> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(float), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n - 1 - i) return 2;
  return 0;
}
