// A cooperative launch sums in two stages with a grid-wide barrier between them.
#include <cooperative_groups.h>
#include <vector>

namespace cg = cooperative_groups;

__global__ void gridSum(const int* in, int* partial, int* out) {
  extern __shared__ int sums[];
  cg::grid_group grid = cg::this_grid();
  cg::thread_block block = cg::this_thread_block();
  const unsigned t = block.thread_rank();
  sums[t] = in[grid.thread_rank()];  // expect: cuda-smem-missing-size
  for (unsigned half = block.size() / 2; half > 0; half >>= 1) {
    cg::sync(block);
    if (t < half) sums[t] += sums[t + half];  // expect: cuda-smem-missing-size
  }
  if (t == 0) partial[blockIdx.x] = sums[0];  // expect: cuda-smem-missing-size
  grid.sync();
  if (grid.thread_rank() == 0) *out = partial[0] + partial[1];
}

int main() {
  const int n = 256;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = 3;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* partial;
  cudaMalloc(&partial, 2 * sizeof(int));
  int* out;
  cudaMalloc(&out, sizeof(int));
  void* args[] = {(void*)&in, (void*)&partial, (void*)&out};
  cudaLaunchCooperativeKernel((void*)gridSum, 2, n / 2, args);  // expect: cuda-smem-missing-size
  if (cudaGetLastError() != cudaSuccess) return 1;
  int got;
  if (cudaMemcpy(&got, out, sizeof got, cudaMemcpyDeviceToHost)) return 1;
  return got == 3 * n ? 0 : 2;
}
