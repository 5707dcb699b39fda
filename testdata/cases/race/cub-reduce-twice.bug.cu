// One CUB temporary storage serves two sums in a row.
#include <cub/block/block_reduce.cuh>
#include <vector>


template <int Threads>
__global__ void moments(const int* in, int* out) {
  using Reduce = cub::BlockReduce<int, Threads>;
  __shared__ typename Reduce::TempStorage storage;
  const int x = in[threadIdx.x];
  const int sum = Reduce(storage).Sum(x);  // expect: cuda-smem-race
  const int squares = Reduce(storage).Sum(x * x);  // expect: cuda-smem-race
  if (threadIdx.x == 0) *out = squares - sum;
}

int main() {
  const int n = 256;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 3;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, sizeof(int));
  moments<n><<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  int got;
  if (cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost)) return 1;
  return got == 6 * n ? 0 : 2;
}
