// A radius from the command line is clamped to what the static halo holds.
#include <algorithm>
#include <cstdlib>
#include <vector>

constexpr int kThreads = 128, kMaxRadius = 8;

__global__ void boxSum(const int* in, int* out, int radius) {
  __shared__ int line[kThreads + 2 * kMaxRadius];
  for (int i = threadIdx.x; i < kThreads + 2 * radius; i += kThreads) line[i] = in[i];
  __syncthreads();
  int sum = 0;
  for (int d = -radius; d <= radius; ++d) sum += line[threadIdx.x + radius + d];
  out[threadIdx.x] = sum;
}

int main(int argc, char** argv) {
  const int radius = std::clamp(argc > 1 ? std::atoi(argv[1]) : 3, 0, kMaxRadius);
  std::vector<int> hostIn(kThreads + 2 * radius);
  for (int i = 0; i < kThreads + 2 * radius; ++i) hostIn[i] = 1;
  int* in;
  cudaMalloc(&in, (kThreads + 2 * radius) * sizeof(int));
  cudaMemcpy(in, hostIn.data(), (kThreads + 2 * radius) * sizeof(int), cudaMemcpyHostToDevice);
  int* out;
  cudaMalloc(&out, kThreads * sizeof(int));
  boxSum<<<1, kThreads>>>(in, out, radius);
  if (cudaGetLastError() != cudaSuccess) return 1;
  std::vector<int> got(kThreads);
  if (cudaMemcpy(got.data(), out, kThreads * sizeof(int), cudaMemcpyDeviceToHost)) return 1;
  for (int i = 0; i < kThreads; ++i)
    if (got[i] != 2 * radius + 1) return 2;
  return 0;
}
