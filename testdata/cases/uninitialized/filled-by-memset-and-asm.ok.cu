// One array is cleared by memset, one filled by memcpy, and one stored to in PTX.
#include <cstring>
#include <vector>

__global__ void gather(const int* in, int* out) {
  __shared__ int zeros[64], copied[64], stored[64];
  const int t = threadIdx.x;
  if (t == 0) memset(zeros, 0, sizeof zeros);
  if (t < 16) memcpy(copied + 4 * t, in + 4 * t, 4 * sizeof(int));
  const unsigned address = __cvta_generic_to_shared(stored + t);
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(address), "r"(t) : "memory");
  __syncthreads();
  out[t] = zeros[t] + copied[t] + stored[63 - t];
}

int main() {
  const int n = 64;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  gather<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n - 1) return 2;
  return 0;
}
