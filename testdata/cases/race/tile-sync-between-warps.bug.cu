// Tiles reduce by shuffles and leave one slot each, which every thread then adds up.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <vector>

namespace cg = cooperative_groups;

__global__ void blockSum(const int* in, int* out) {
  __shared__ int partial[8];
  auto block = cg::this_thread_block();
  auto warp = cg::tiled_partition<32>(block);
  const int sum = cg::reduce(warp, in[block.thread_rank()], cg::plus<int>());
  if (warp.thread_rank() == 0) partial[warp.meta_group_rank()] = sum;  // expect: cuda-smem-race
  warp.sync();
  int total = 0;
  for (unsigned w = 0; w < warp.meta_group_size(); ++w) total += partial[w];  // expect: cuda-smem-race
  out[block.thread_rank()] = total;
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
  blockSum<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != n) return 2;
  return 0;
}
