// A three-stage cp.async ring may leave one group in flight when it reads the oldest stage.
#include <vector>

constexpr int kStages = 3, kWidth = 128;

template <int Pending>
__device__ void waitGroups() { asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory"); }

__global__ void sumTiles(const int* in, int* out, int tiles) {
  __shared__ int ring[kStages][kWidth];
  auto fetch = [&](int k) {
    const unsigned to = __cvta_generic_to_shared(&ring[k % kStages][threadIdx.x]);
    const int* from = in + k * kWidth + threadIdx.x;
    if (k < tiles) asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(from) : "memory");
    asm volatile("cp.async.commit_group;" ::: "memory");
  };
  for (int k = 0; k < kStages - 1; ++k) fetch(k);
  int sum = 0;
  for (int k = 0; k < tiles; ++k) {
    waitGroups<kStages - 2>();
    __syncthreads();
    fetch(k + kStages - 1);
    sum += ring[k % kStages][kWidth - 1 - threadIdx.x];
  }
  out[threadIdx.x] = sum;
}

int main() {
  const int tiles = 8;
  std::vector<int> hostIn(tiles * kWidth);
  for (int i = 0; i < tiles * kWidth; ++i) hostIn[i] = i / kWidth + 1;
  int* in;
  cudaMalloc(&in, tiles * kWidth * sizeof(int));
  cudaMemcpy(in, hostIn.data(), tiles * kWidth * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, kWidth * sizeof(int));
  sumTiles<<<1, kWidth>>>(in, out, tiles);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(kWidth);
  if (cudaMemcpy(got.data(), out, kWidth * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < kWidth; ++i)
    if (got[i] != 36) return 2;
  return 0;
}
