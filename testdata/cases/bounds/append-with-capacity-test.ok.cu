// More threads than slots claim an index with an atomic, and test it before the store.
#include <vector>

constexpr int kCapacity = 32;

__global__ void sampleSum(const int* in, int* out) {
  __shared__ int picked[kCapacity];
  __shared__ unsigned count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  if (in[threadIdx.x] > 0) {
    const unsigned slot = atomicInc(&count, ~0u);
    if (slot < kCapacity) picked[slot] = in[threadIdx.x];
  }
  __syncthreads();
  int sum = 0;
  for (unsigned i = 0; i < min(count, (unsigned)kCapacity); ++i) sum += picked[i];
  out[threadIdx.x] = sum;
}

int main() {
  const int n = 256;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i % 2 * 3;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  sampleSum<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 3 * kCapacity) return 2;
  return 0;
}
