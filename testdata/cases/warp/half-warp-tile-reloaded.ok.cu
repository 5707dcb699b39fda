// Tiles of sixteen threads each stage a run of a row, use it, and stage the next.
#include <cooperative_groups.h>
#include <vector>

namespace cg = cooperative_groups;

__global__ void rowSums(const int* in, int* out, int width) {
  __shared__ int staged[8][16];
  const cg::thread_block_tile<16> tile = cg::tiled_partition<16>(cg::this_thread_block());
  const int row = tile.meta_group_rank();
  int sum = 0;
  for (int first = 0; first < width; first += tile.size()) {
    staged[row][tile.thread_rank()] = in[row * width + first + tile.thread_rank()];
    tile.sync();
    for (int value : staged[row]) sum += value;
    tile.sync();
  }
  out[threadIdx.x] = sum;
}

int main() {
  const int n = 128, width = 48;
  std::vector<int> hostIn(8 * width);
  for (int i = 0; i < 8 * width; ++i) hostIn[i] = 1;
  int* in;
  cudaMalloc(&in, 8 * width * sizeof(int));
  cudaMemcpy(in, hostIn.data(), 8 * width * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  rowSums<<<1, n>>>(in, out, width);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != width) return 2;
  return 0;
}
