// The occupancy API picks the block, given a callback from block size to bytes.
#include <algorithm>
#include <vector>

__global__ void swapPairs(const int* in, int* out, int n) {
  extern __shared__ int tile[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  if (i < n) out[i] = tile[threadIdx.x ^ 1];
}

struct BytesFor {
  __host__ __device__ size_t operator()(int block) const { return block * sizeof(int); }
};

int main() {
  const int n = 3000;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  int grid = 0, block = 0;
  cudaOccupancyMaxPotentialBlockSizeVariableSMem(&grid, &block, swapPairs, BytesFor{});
  swapPairs<<<(n + block - 1) / block, block, BytesFor{}(block)>>>(in, out, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != (i ^ 1)) return 2;
  return 0;
}
