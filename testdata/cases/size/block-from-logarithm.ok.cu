// The block size comes from floating-point arithmetic, and the bytes from a shift.
#include <cmath>
#include <vector>

__global__ void total(const int* in, int* out, int n) {
  extern __shared__ int s[];
  s[threadIdx.x] = threadIdx.x < n ? in[threadIdx.x] : 0;
  for (int half = blockDim.x >> 1; half; half >>= 1) {
    __syncthreads();
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
  }
  if (!threadIdx.x) *out = *s;
}

int main() {
  const int n = 150;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 1;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, sizeof(int));
  const int block = (int)std::pow(2.0, std::ceil(std::log2((double)n)));
  total<<<1, block, block << 2>>>(in, out, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  int got;
  if (cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost)) return 1;
  return got == n ? 0 : 2;
}
