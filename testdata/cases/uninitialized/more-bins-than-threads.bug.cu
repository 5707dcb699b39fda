// A histogram has more bins than the block has threads to clear them.
#include <vector>

constexpr int kBins = 256;

__global__ void histogram(const int* in, int* out, int n) {
  __shared__ int bins[kBins];  // expect: cuda-smem-uninitialized
  if (threadIdx.x < kBins) bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) atomicAdd(bins + (in[i] & 0xff), 1);  // expect: cuda-smem-uninitialized
  __syncthreads();
  for (int b = threadIdx.x; b < kBins; b += blockDim.x) out[b] = bins[b];  // expect: cuda-smem-uninitialized
}

int main() {
  const int n = 4 * kBins;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, kBins * sizeof(int));
  histogram<<<1, 192>>>(in, out, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(kBins);
  if (cudaMemcpy(got.data(), out, kBins * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < kBins; ++i)
    if (got[i] != 4) return 2;
  return 0;
}
