// Only the lower threads work in each step of a tree sum, and all of them use the result.
#include <vector>

__global__ void subtractSum(const int* in, int* out) {
  __shared__ int s[256];
  const int t = threadIdx.x;
  s[t] = in[t];
  __syncthreads();
  for (int half = 128; half >= 32; half >>= 1) {
    if (t < half) {  // expect: cuda-divergent-barrier
      s[t] += s[t + half];
      __syncthreads();  // expect: cuda-divergent-barrier
    }
  }
  __syncthreads();  // expect: cuda-divergent-barrier
  int sum = 0;
  for (int i = 0; i < 32; ++i) sum += s[i];
  out[t] = sum - in[t];
}

int main() {
  const int n = 256;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 1;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  subtractSum<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n - 1) return 2;
  return 0;
}
