// A block-stride loop holds barriers, and the length is not a multiple of the block.
#include <vector>

__global__ void swapPairsAndCount(const int* in, int* out, int n) {
  __shared__ int tile[128];
  __shared__ int trips;
  int mine = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x, ++mine) {  // expect: cuda-divergent-barrier
    tile[threadIdx.x] = i < n ? in[i] : 0;
    __syncthreads();  // expect: cuda-divergent-barrier
    if (i < n) out[i] = tile[threadIdx.x ^ 1];
    __syncthreads();  // expect: cuda-divergent-barrier
  }
  if (threadIdx.x == 0) trips = mine;
  __syncthreads();  // expect: cuda-divergent-barrier
  out[n + threadIdx.x] = trips;
}

int main() {
  const int n = 192;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, (n + 128) * sizeof(int));
  swapPairsAndCount<<<1, 128>>>(in, out, n);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n + 128);
  if (cudaMemcpy(got.data(), out, (n + 128) * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n + 128; ++i)
    if (got[i] != (i < n ? i ^ 1 : 2)) return 2;
  return 0;
}
