// One lane, chosen from a ballot, writes its warp's slot.
#include <vector>

__global__ void firstPositive(const int* in, int* out) {
  __shared__ int first[4];
  const int lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
  const int value = in[threadIdx.x];
  const unsigned positive = __ballot_sync(0xffffffff, value > 0);
  const int leader = positive ? __ffs(positive) - 1 : 0;
  if (lane == leader) first[warp] = value;
  __syncwarp();
  out[threadIdx.x] = first[warp];
}

int main() {
  const int n = 128;
  std::vector<int> hostIn(n);
  for (int i = 0; i < n; ++i) hostIn[i] = i % 32 - 9;
  int* in;
  cudaMalloc(&in, n * sizeof(int));
  cudaMemcpy(in, hostIn.data(), n * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, n * sizeof(int));
  firstPositive<<<1, n>>>(in, out);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(n);
  if (cudaMemcpy(got.data(), out, n * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < n; ++i)
    if (got[i] != 1) return 2;
  return 0;
}
