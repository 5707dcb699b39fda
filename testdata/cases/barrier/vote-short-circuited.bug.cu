// A voting barrier is an operand of a logical operator whose other operand differs by thread.
#include <vector>

__global__ void flagNegatives(const int* in, int* out, int n) {
  __shared__ int flags[128];
  const int t = threadIdx.x;
  const bool negative = t < n && in[t] < 0;
  flags[t] = t < n && __syncthreads_or(negative);  // expect: cuda-divergent-barrier
  __syncthreads();  // expect: cuda-divergent-barrier
  out[t] = flags[127 - t];
}

int main() {
  const int n = 64;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i - 1;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, 128 * sizeof(int));
  flagNegatives<<<1, 128>>>(in, out, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(128);
  if (cudaMemcpy(got.data(), out, 128 * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < 128; ++i)
    if (got[i] != (i >= 64)) return 2;
  return 0;
}
