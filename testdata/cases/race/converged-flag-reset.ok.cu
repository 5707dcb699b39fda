// An iteration repeats while any thread raises a shared flag, which the first thread resets.
#include <vector>

__global__ void halveUntilSmall(const int* in, int* out) {
  __shared__ bool again;
  int value = in[threadIdx.x];
  for (int round = 0; round < 16; ++round) {
    if (threadIdx.x == 0) again = false;
    __syncthreads();
    if (value > 1) {
      value /= 2;
      again = true;
    }
    __syncthreads();
    if (!again) break;
    __syncthreads();
  }
  out[threadIdx.x] = value;
}

int main() {
  const int n = 128;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i + 1;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  halveUntilSmall<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 1) return 2;
  return 0;
}
